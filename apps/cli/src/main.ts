import { fstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { failed, type Reply, runCommand, table } from "@peaks/commands";
import manifest from "../package.json" with { type: "json" };
import { checkArguments } from "./arguments.js";
import { print, show } from "./output.js";
import { checkParses, findCommand, parse } from "./parse.js";

/** A hook always exits 0: an agent host takes 2 as an order to block, and shows any other as an error. */
function answerHost({ failure, text }: Reply): number {
  if (failure) print(2, `peaks: ${failure.message}\n`);
  else for (const line of text()) print(1, `${line}\n`);
  return 0;
}

const piped = (): string => (fstatSync(0).isCharacterDevice() ? "" : readFileSync(0, "utf8"));

/** Runs one command line, prints its result and gives the exit status. */
async function execute(argv: string[]): Promise<number> {
  let name = findCommand(argv)?.name ?? "usage";
  let json = argv.includes("--json") || argv.includes("--json=true");
  let reply: Reply;
  try {
    const parsed = await parse(argv);
    if (typeof parsed === "string") {
      reply = { data: { text: parsed }, text: () => parsed.split("\n") };
      if (name === "usage") name = "help";
    } else {
      name = parsed.command.name;
      const args = checkArguments(parsed);
      json = args.json === true;
      reply = await runCommand(parsed.command, args, {
        cwd: process.cwd(),
        env: process.env,
        assets: { skills: join(__dirname, "skills"), board: join(__dirname, "board") },
        fromHost: () => ({ input: piped(), pinned: args.project !== undefined }),
        progress: (line) => print(2, `${line}\n`),
        onInterrupt(stop) {
          process.once("SIGINT", stop);
          return () => process.off("SIGINT", stop);
        },
        redraw: (latest) => show(name, latest, json, true),
        parseCommand: checkParses,
      });
    }
  } catch (error) {
    reply = failed(error);
  }
  if (table.some((command) => command.forHost && command.name === name)) return answerHost(reply);
  show(name, reply, json);
  if (!reply.failure) return 0;
  return reply.failure.code === "USAGE" ? 2 : 1;
}

const argv = process.argv.slice(2);

if (argv.length === 1 && argv[0] === "--version") print(1, `${manifest.version}\n`);
else if (argv[0] === "--get-yargs-completions") {
  import("./complete.js").then(({ complete }) => {
    for (const word of complete(argv.slice(2), process.env.SHELL)) print(1, `${word}\n`);
  });
} else {
  execute(argv).then((status) => {
    process.exitCode = status;
  });
}
