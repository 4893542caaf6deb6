import { bareCode, endOfBrackets } from "./test-body.js";

/** Takes a Rust file apart into its program, and the items at its top level that only tests have. */
export function splitRust(text: string): { program: string; tests: string } {
  const code = bareCode("a.rs", text);
  let [program, tests, done] = ["", "", 0];
  for (const { index } of code.matchAll(/#\[(cfg\((all\()?test\b|(\w+::)?test\b)/g)) {
    const before = code.slice(done, index);
    if (index < done || before.split("{").length !== before.split("}").length) continue;
    const stop = index + code.slice(index).search(/[{;]|$/);
    const end =
      code[stop] === "{"
        ? endOfBrackets(code, stop, "{}") + (/^use /m.test(code.slice(index, stop)) ? 1 : 0)
        : stop + 1;
    // The attributes above the marker belong to the same item.
    const start = index - (/(#\[[^\n]*\]\s*)*$/.exec(before.slice(-500))?.[0].length ?? 0);
    program += text.slice(done, start);
    tests += `${text.slice(start, end)}\n`;
    done = end;
  }
  return { program: program + text.slice(done), tests };
}
