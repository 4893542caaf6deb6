import { join } from "node:path";
import { folder } from "@peaks/testkit";
import { expect, test, vi } from "vitest";
import { runCommand } from "../src/run/command.js";
import { saysProgramIsMissing } from "../src/run/missing-program.js";

test("a process does not outlive its command, even if its parent has ended", async () => {
  const project = folder({
    "leave.cjs": `const child = require("node:child_process").spawn(
        process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { detached: process.platform !== "darwin", stdio: "ignore" });
      console.log(child.pid);
      process.exit(3);`,
  });
  const output = join(project.root, "output");
  const command = { line: "node leave.cjs", cwd: project.root, env: process.env, output };
  expect(await runCommand({ ...command, poll: () => undefined })).toBe(3);
  const pid = Number(project.read("output"));
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 20_000);
});

test.each([
  ["npm test", ["> jest", "'jest' is not recognized as an internal or external command,"], true],
  ["ruff check", ['Der Befehl "ruff" ist entweder falsch geschrieben oder', "konnte …"], true],
  ["ruff check", ["'ruff' 不是内部或外部命令，也不是可运行的程序"], true],
  ["ruff check", ["a.py:1:1: F401 'os' imported but unused"], false],
])("on Windows, `%s` with the output %j lacks a program: %s", (line, output, isMissing) => {
  expect(saysProgramIsMissing(line, output, { PATH: "", PATHEXT: ".EXE" })).toBe(isMissing);
});
