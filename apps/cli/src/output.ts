import { fstatSync, writeSync } from "node:fs";
import { type Reply, warningLines } from "@peaks/commands";
import { errorCode, errorMessage } from "@peaks/runtime-fs";

/** Writes to stdout (1) or stderr (2). A closed pipe, as after `| head`, and a failed stderr are ignored. */
export function print(stream: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  const slowWay = (): NodeJS.WriteStream => (stream === 1 ? process.stdout : process.stderr);
  // The Windows console needs the stream to translate UTF-8.
  if (process.platform === "win32") return void slowWay().write(bytes);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(stream, bytes, written);
  } catch (error) {
    if (errorCode(error) === "EAGAIN") slowWay().write(bytes.subarray(written));
    else if (errorCode(error) !== "EPIPE" && stream === 1) {
      print(2, `peaks: the command ran, but its output was lost (${errorMessage(error)}).\n`);
      process.exit(1);
    }
  }
}

function envelope(name: string, { data, warnings = [], nextActions = [], failure }: Reply): object {
  const command = name.replaceAll(" ", ".");
  return { ok: !failure, command, ...failure, data, warnings, nextActions };
}

const codes = { bold: 1, red: 31, yellow: 33, cyan: 36 };

function textLines(reply: Reply, colour: boolean): string[] {
  // Control characters in users' text would otherwise drive the terminal.
  const safe = (line: string): string => line.replace(/[^\t\n -~\u00A0-\uFFFF]/g, "");
  const paint = (style: keyof typeof codes, line: string): string =>
    colour ? `\x1b[${codes[style]}m${safe(line)}\x1b[0m` : safe(line);
  const { failure, warnings = [], nextActions = [] } = reply;
  const body = reply.text();
  if (reply.isDocument) return body.map(safe);
  const isNew = (text: string): boolean => !body.some((line) => line.endsWith(text));
  const hasNext = body.some((line) => line.startsWith("next: "));
  return [
    ...(failure ? [paint("red", `${failure.code}: ${failure.message}`)] : []),
    ...body.map((line, index) => {
      if (/^\s*(next: )?peaks /.test(line)) return paint("cyan", line);
      return index === 0 && !failure ? paint("bold", line) : safe(line);
    }),
    ...warnings
      .filter(isNew)
      .flatMap(warningLines)
      .map((line) => paint("yellow", line)),
    ...nextActions
      .map(String)
      .filter(isNew)
      .map((action, index) =>
        paint("cyan", `${index > 0 || hasNext ? "also" : "next"}: ${action}`),
      ),
  ];
}

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

/** Prints a reply on stdout. With `again`, text replaces the previous reply on a terminal. */
export function show(name: string, reply: Reply, json: boolean, again = false): void {
  // `process.stdout` takes longer to set up than a small command takes to run, so it is asked last.
  const terminal = fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true;
  const lead = !again || json ? "" : terminal ? CLEAR_SCREEN : "\n";
  const lines = json
    ? [JSON.stringify(envelope(name, reply), null, terminal ? 2 : 0)]
    : textLines(reply, terminal && !process.env.NO_COLOR);
  print(1, lead + lines.map((line) => `${line}\n`).join(""));
}
