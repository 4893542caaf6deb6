import fc from "fast-check";
import { expect, test } from "vitest";
import { terminalId } from "../src/pool.js";

test("each source counts when those before it are absent", () => {
  const agent = { CLAUDE_CODE_SESSION_ID: "window" };
  const windows = { ...agent, WT_SESSION: "abc" };
  const mac = { ...windows, TERM_SESSION_ID: "w0t0p0:AB-12" };
  expect(terminalId(mac, "mine")).toBe("mine");
  expect(terminalId(mac)).toBe("w0t0p0_AB-12");
  expect(terminalId(windows)).toBe("wt-abc");
  expect(terminalId(agent)).toBe("window");
  expect(terminalId({})).toMatch(/^tty-[\da-f]{16}$/);
});

test("the last resort depends on the parent process and SSH_TTY alone", () => {
  const id = (pid: number, SSH_TTY?: string) => terminalId({ SSH_TTY }, undefined, pid);
  expect(id(7)).toBe(id(7));
  expect(new Set([id(7), id(8), id(7, "/dev/pts/1")]).size).toBe(3);
});

test("any text gives one safe file name", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", size: "medium" }),
    fc.stringMatching(/^[./\\]+$/),
  );
  fc.assert(
    fc.property(text, (given) => {
      expect(terminalId({}, given)).toMatch(/^(?!\.+$)[\p{L}\p{M}\p{N}._-]{1,64}$/u);
    }),
  );
});
