import { stripVTControlCharacters } from "node:util";
import { clip, firstLines, redact, titleOf } from "@peaks/text";
import type { TestResult } from "../runners/runner.js";
import { soundsBad } from "./log.js";

/** This leaves room for the rest of a refusal within 2 KB. */
const ROOM = 1300;

const short = (line: string): string => clip(line, 160);

/** The lines of a message that say what went wrong, without its stack or a listing of the source. */
function gist(message = ""): string[] {
  const lines = redact(stripVTControlCharacters(message))
    .split("\n")
    .map((line) => line.trim())
    .filter(
      (line) =>
        /[\p{L}\p{N}]/u.test(line) && !/^(at |note: run with|● Test suite failed)/.test(line),
    );
  // Node quotes the source before the error, and pytest lists a whole test before the lines that start with `E`.
  const explained = lines.filter((line) => /^E\s/.test(line)).map((line) => line.slice(1).trim());
  const start = lines.findIndex((line) => /^\w*Error\b/.test(line));
  return (explained.length > 0 ? explained : lines.slice(Math.max(0, start))).map(short);
}

/** The failed tests by name, each with as much of its message as there is room for. */
function listFailures(failures: readonly TestResult[], room: number): string {
  const shown = failures
    .slice(0, 40)
    .map((test) => ({ title: short(redact(titleOf(test))), lines: gist(test.message) }));
  const text = (tests: number, depth: number): string =>
    [
      ...shown
        .slice(0, tests)
        .flatMap(({ title, lines }) => [
          title,
          ...lines.slice(0, depth).map((line) => `  ${line}`),
        ]),
      ...(tests < failures.length ? [`and ${failures.length - tests} more, all in the log`] : []),
    ].join("\n");
  const tries = [
    ...[10, 6, 4, 3, 2].map((depth) => [shown.length, depth] as const),
    ...shown.map((_, dropped) => [shown.length - dropped, 1] as const),
  ];
  const [tests, depth] = tries.find((each) => Buffer.byteLength(text(...each)) <= room) ?? [1, 1];
  return text(tests, depth);
}

/** The end of some output, after the first earlier lines that tell of a failure. */
function excerpt(output: readonly string[], room: number): string {
  const lines = output.filter((line) => line.trim() !== "").map((line) => short(redact(line)));
  const endOf = (bytes: number): string[] =>
    firstLines(lines.slice(-25).reverse(), bytes).reverse();
  const earlier = lines.slice(0, lines.length - endOf(room / 2).length);
  const bad = firstLines(earlier.filter(soundsBad), room / 2);
  return (bad.length > 0 ? [...bad, "…", ...endOf(room / 2)] : endOf(room)).join("\n");
}

/** What a refusal says of a run that did not pass. Where the tests do not tell why, the output does. */
export function summarize(failures: readonly TestResult[], output: readonly string[]): string {
  if (failures.length === 0) return excerpt(output, ROOM);
  if (failures.some(({ message }) => message)) return listFailures(failures, ROOM);
  return `${listFailures(failures, ROOM / 2)}\n${excerpt(output, ROOM / 2)}`;
}
