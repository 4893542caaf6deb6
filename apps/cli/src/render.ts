import type { Reply } from "@peaks/commands";
import { warningLines } from "@peaks/commands";

export interface View {
  json: boolean;
  terminal: boolean;
  colour: boolean;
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
      .filter(isNew)
      .map((action, index) =>
        paint("cyan", `${index > 0 || hasNext ? "also" : "next"}: ${action}`),
      ),
  ];
}

/** Everything that a command prints on stdout. */
export function render(name: string, reply: Reply, view: View): string {
  if (view.json) return `${JSON.stringify(envelope(name, reply), null, view.terminal ? 2 : 0)}\n`;
  return textLines(reply, view.colour)
    .map((line) => `${line}\n`)
    .join("");
}
