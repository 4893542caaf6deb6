import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folder, type Project, peaksBin, run } from "@peaks/testkit";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

function copyOfCli(): Project {
  const cli = folder();
  cpSync(dirname(peaksBin), cli.root, { recursive: true });
  return cli;
}

const version = async ({ root }: Project) =>
  (await run(process.execPath, ["peaks.cjs", "--version"], { cwd: root })).stdout.trim();
const files = ({ root }: Project, ending: string) =>
  readdirSync(root).filter((name) => name.endsWith(ending));

test("an edit that keeps a chunk's length runs, not the bytecode from before it", async () => {
  const cli = copyOfCli();
  const other = manifest.version.replace(/\d/g, "9");
  for (const name of files(cli, ".cjs"))
    cli.write({ [name]: cli.read(name).replaceAll(`"${manifest.version}"`, `"${other}"`) });
  expect(await version(cli)).toBe(other);
});

test.each<[string, (saved: Buffer) => Buffer | undefined]>([
  ["missing", () => undefined],
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (saved) => saved.subarray(0, -100)],
  // V8 checks only how bytecode begins, and crashes on this if it is ever given it.
  ["another Node's", (saved) => saved.fill("0", 1, 2).fill(0xee, saved.length - 200)],
])("bytecode that is %s means compiling", async (_, spoil) => {
  const cli = copyOfCli();
  for (const name of files(cli, ".v8")) {
    const spoilt = spoil(readFileSync(join(cli.root, name)));
    if (spoilt) cli.write({ [name]: spoilt });
    else cli.remove(name);
  }
  expect(await version(cli)).toBe(manifest.version);
});
