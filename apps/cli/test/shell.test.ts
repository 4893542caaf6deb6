import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { flagName, table } from "@peaks/commands";
import { agentAt, folder, shop } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { checkArguments, optionsOf } from "../src/arguments.js";
import { joinDashValues, parseFast } from "../src/parse.js";
import { parseWithYargs } from "../src/yargs-parser.js";

describe.each(table.map((command) => [command.name, command] as const))("%s", (name, command) => {
  test("is parsed alike by the fast path and by yargs", async () => {
    for (const text of ["two words", "007", "- a\n- b", "a=b", "true"]) {
      const words = optionsOf(command).flatMap(([key, option]) => {
        const plain = option.id || (option.positional && text.startsWith("-")) ? "1.0" : text;
        const value = option.choices?.[0] ?? (option.type === "count" ? "3" : plain);
        const flag = `--${flagName(key)}`;
        if (option.positional) return [value];
        return option.type === "boolean" ? [flag] : [flag, value, flag, value];
      });
      const positionals = optionsOf(command).filter(([, option]) => option.positional).length;
      const lead = optionsOf(command)
        .slice(0, positionals)
        .every(([, option]) => option.positional);
      expect(lead, "positional arguments come first").toBe(true);
      const argv = joinDashValues(command, [...name.split(" "), ...words]);
      const slow = await parseWithYargs(table, argv);
      expect(checkArguments(parseFast(command, argv)!)).toEqual(checkArguments(slow as any));
    }
  });

  test("has help with its example", async () => {
    const help = String(await parseWithYargs(table, [...name.split(" "), "--help"]));
    expect(help.replace(/\s/g, "")).toContain(command.example.replace(/\s/g, ""));
  });
});

test("help and the version come from the built file", async () => {
  expect((await folder().cli(["--help"])).stdout).toContain("peaks resume");
  expect((await folder().cli(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test.each([[[]], [["--help"]], [["-h"]], [["help"]], [["--project", ".", "--help"]]])(
  "%j lists the commands of daily use on one screen",
  async (args) => {
    const lines = (await folder().cli(args)).stdout.trimEnd().split("\n");
    expect(lines.length).toBeLessThanOrEqual(30);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines).toContainEqual(expect.stringMatching(/^ {2}advance +Try/));
    expect(lines.at(-1)).toContain("peaks help --all");
  },
);

test("help --all lists every command, and help <command> explains one", async () => {
  const { stdout } = await folder().cli(["help", "--all"]);
  expect(table.filter(({ name }) => !stdout.includes(`\n  ${name}  `))).toEqual([]);
  expect((await folder().cli(["help", "work", "run"])).stdout).toMatch(/^peaks work run/);
});

test.each([
  [["resmue"], "Did you mean resume"],
  [["request"], "subcommand"],
  [["resume", "--bogus"], "bogus"],
  [["request", "show"], "<rid> is required. --role is required."],
  [["start", "x", "--type", "epic"], "feature, bugfix"],
  [["request", "transition", "a", "--role", "qa", "--state", "implemented"], "verdict-issued"],
])("%j is wrong usage", async (args, cause) => {
  const { status, stdout, stderr } = await folder().cli([...args, "--json"]);
  expect([status, stderr]).toEqual([2, ""]);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    code: "USAGE",
    message: expect.stringContaining(cause),
  });
});

test("other spellings reach the same command", async () => {
  const project = shop();
  const { stdout } = await project.cli([
    "--json=true",
    "workspace",
    "init",
    "--sessionId",
    "s1",
    "--no-rotate-on-outer-mismatch",
  ]);
  expect(JSON.parse(stdout)).toMatchObject({
    command: "workspace.init",
    data: { sessionId: "s1" },
  });
  expect((await project.cli(["session", "info", "--no-json"])).stdout).toMatch(/^s1\n/);
});

test("a project that peaks has never seen is fresh, in one line", async () => {
  const project = folder();
  expect((await project.cli(["resume"])).stdout).toMatch(/^fresh.*\n$/);
  expect(project.snapshot()).toEqual({});
});

test("commands printed outside the project carry --project", async () => {
  const { project } = await agentAt("prd");
  const outside = folder();
  const { options } = await outside.ok("resume", "--project", project.root);
  expect((await outside.follow(options[0].command)).data.step.id).toBe("prd");
});

test.each([
  ["workspace", "init"],
  ["start", "x"],
  ["session", "checkpoint"],
])("%s %s with the id ../../x writes nothing", async (...args) => {
  const outer = folder({ "a/b/keep": "" });
  const before = outer.snapshot();
  expect((await outer.at("a/b").peaks(...args, "--session-id", "../../x")).code).toBe("INVALID_ID");
  expect(outer.snapshot()).toEqual(before);
});

test("nothing is written through a link that leads out of the project", async () => {
  const [project, outside] = [shop(), folder()];
  symlinkSync(outside.root, join(project.root, ".peaks/_runtime"));
  expect((await project.peaks("start", "x")).code).toBe("OUTSIDE_PROJECT");
  expect(outside.snapshot()).toEqual({});
});

test("a damaged or oversized document is named and kept", async () => {
  const agent = await agentAt("plan");
  agent.project.write({ [agent.path("plan")]: "x".repeat(6_000_000) });
  expect(await agent.advance()).toMatchObject({
    code: "FILE_TOO_LARGE",
    message: expect.stringContaining(agent.path("plan")),
  });
  const ledger = agent.path("plan").replace(/rd\/.*/, `ledger/${agent.rid}.json`);
  agent.work().project.edit(ledger, "handed-off", "handed-of");
  const before = agent.project.snapshot();
  expect((await agent.advance()).code).toBe("DAMAGED_FILE");
  expect(agent.project.snapshot()).toEqual(before);
});

test("users' text cannot drive the terminal", async () => {
  const { project } = await agentAt("prd");
  await project.ok("pause", "--note", "\x1b[2Jgone");
  expect((await project.cli(["resume"])).stdout).not.toContain("\x1b");
});
