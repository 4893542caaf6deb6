import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Action, action } from "../src/action.js";
import { quoteFor, type Shell, userShell } from "../src/quote.js";

const quiet = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const shells = {
  sh: (line: string) => spawnSync("sh", [], { input: line }),
  powershell: (line: string) => spawnSync("pwsh", ["-NoProfile", "-Command", line], { env: quiet }),
  cmd: (line: string) => spawnSync(line, { shell: "cmd.exe" }),
};

test.for(Object.keys(shells) as Shell[])("%s gets a printed command word for word", (shell, t) => {
  t.skip(shells[shell]("exit").error !== undefined, `${shell} is not installed`);
  const unit = fc.constantFrom(..."a '\"$`\\;*~#(!中%&|^@,’“", "%PATH%", "$HOME");
  const words = fc.sample(fc.string({ unit, maxLength: 6 }), 150);
  const echo = action("node", "-p", "JSON.stringify(process.argv.slice(1))", ...words);
  expect(JSON.parse(String(shells[shell](echo.lineFor(shell)).stdout))).toEqual(words);

  const after = (status: number) =>
    new Action("node", ["-p", "7"], action("node", "-e", `process.exit(${status})`)).lineFor(shell);
  expect([0, 1].map((status) => String(shells[shell](after(status)).stdout).trim())).toEqual([
    "7",
    "",
  ]);
});

test("on Windows the shell is told from the environment", () => {
  const cmd = { PROMPT: "$P$G", USERPROFILE: "C:\\Users\\a", PSModulePath: "C:\\Windows\\Modules" };
  const throughCmd = {
    ...cmd,
    PSModulePath: "C:\\Users\\a\\Documents\\Modules;C:\\Windows\\Modules",
  };
  const found = [{ ...cmd, MSYSTEM: "MINGW64" }, cmd, throughCmd, {}].map((env) =>
    userShell("win32", env),
  );
  expect(found).toEqual(["sh", "cmd", "powershell", "powershell"]);
  expect(userShell("darwin", cmd)).toBe("sh");
});

test("a dollar sign is never left in double quotes for PowerShell", () => {
  expect(quoteFor("powershell", "it's $5")).toBe("'it''s $5'");
  expect(quoteFor("powershell", "C:\\My work")).toBe('"C:\\My work"');
});
