import { table } from "@peaks/commands";
import manifest from "../package.json" with { type: "json" };
import { execute } from "./execute.js";
import { print } from "./output.js";

const argv = process.argv.slice(2);

if (argv.length === 1 && argv[0] === "--version") print(1, `${manifest.version}\n`);
else if (argv[0] === "--get-yargs-completions") {
  import("./complete.js").then(({ complete }) => {
    for (const word of complete(table, argv.slice(2), process.env.SHELL)) print(1, `${word}\n`);
  });
} else {
  execute(argv).then((status) => {
    process.exitCode = status;
  });
}
