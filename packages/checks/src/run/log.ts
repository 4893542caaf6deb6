import { stripVTControlCharacters } from "node:util";
import { count, redact, titleOf } from "@peaks/text";
import { linesOf, type TestResult } from "../runners/runner.js";

const [HEAD, TAIL, MAX_LINE] = [40_000, 100_000, 2000];

/** Between head and tail, a line that tells of a failure is kept with its neighbours, and when this is used up, alone. */
const [ROOM_FOR_CONTEXT, ROOM_FOR_LINES] = [500_000, 2_000_000];
const [BEFORE, AFTER] = [3, 15];

/** Whether a line of any tool's output is likely to tell of a failure. */
export function soundsBad(line: string): boolean {
  const hopeful =
    /^\s*(ok\b|[✓✔√]|passed |\(pass\))|\b(0|no) (fail|error)|\bfail(ed|ures?)?:? 0\b/i;
  return (
    /\bnot ok\b|fail|error|exception|panic|assert|traceback|[✖✗✘×]/i.test(line) &&
    !hopeful.test(line)
  );
}

/** The lines of some output files, without colour codes or the body of a private key. */
async function* plainLines(files: readonly string[]): AsyncIterable<string> {
  let isInKey = false;
  for (const file of files) {
    for await (const raw of linesOf(file)) {
      const line = raw.includes("\x1b") ? stripVTControlCharacters(raw) : raw;
      isInKey &&= /^\W*([\w+/=]*|[\w-]+: .*|END .*)\W*$/.test(line);
      if (!isInKey)
        yield line.length > MAX_LINE
          ? `${redact(line.slice(0, 2 * MAX_LINE)).slice(0, MAX_LINE)} [line cut]`
          : line;
      isInKey =
        (isInKey || line.includes("PRIVATE KEY")) &&
        !line.includes("-----END") &&
        (isInKey || line.includes("-----BEGIN"));
    }
  }
}

/** A run's output, cut to size. Its start, its end and whatever tells of a failure stay, and each cut is marked. */
export async function readOutput(files: readonly string[]): Promise<string[]> {
  const kept: string[] = [];
  let [tail, tailSize, size, cutLines, stillWanted] = [[] as string[], 0, 0, 0, 0];
  let recent: string[] = [];
  const keep = (line: string): void => {
    if (cutLines > 0) kept.push(`[${count(cutLines, "line")} cut]`);
    kept.push(line);
    size += line.length + 1;
    cutLines = 0;
  };
  const sift = (line: string): void => {
    const isBad = size < ROOM_FOR_LINES && soundsBad(line);
    const hasRoom = size < ROOM_FOR_CONTEXT;
    if (isBad && hasRoom) {
      cutLines -= recent.length;
      recent.forEach(keep);
      stillWanted = AFTER + 1;
    }
    const isKept = size < HEAD || isBad || stillWanted > 0;
    stillWanted = Math.max(0, stillWanted - 1);
    recent = isKept ? [] : [...recent.slice(1 - BEFORE), line];
    if (isKept) keep(line);
    else cutLines++;
  };
  /** Sifts the lines that have dropped out of the tail. */
  const shorten = (): void => {
    let at = 0;
    for (; tailSize > TAIL; at++) {
      sift(tail[at] ?? "");
      tailSize -= (tail[at]?.length ?? 0) + 1;
    }
    tail = tail.slice(at);
  };
  for await (const line of plainLines(files)) {
    tail.push(line);
    tailSize += line.length + 1;
    if (tailSize > 2 * TAIL) shorten();
  }
  shorten();
  tail.forEach(keep);
  // A key's other lines were left out while reading, so its header stands for all of it.
  const header = /-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----/;
  return kept.map((line) =>
    line.includes("-----BEGIN") ? redact(line).replace(header, "[REDACTED]") : line,
  );
}

/** The text of a run's log: its output, and then every failed test. */
export function logText(output: readonly string[], failures: readonly TestResult[]): string {
  const share = Math.max(100, Math.floor(2_000_000 / (failures.length || 1)));
  const listed = failures.flatMap((test) => {
    const message = redact(stripVTControlCharacters(test.message ?? ""));
    const shown = message.length > share ? `${message.slice(0, share)} [cut]` : message;
    return ["", `FAILED ${titleOf(test)}`, shown];
  });
  const heading = failures.length > 0 ? ["", `${count(failures.length, "failed test")}:`] : [];
  return redact([...output, ...heading, ...listed, ""].join("\n"));
}
