import type { ToolCall } from "@peaks/work";

/** Tool calls in full, since whoever reads the text has to run them too. */
export function callLines(calls: readonly ToolCall[]): string[] {
  return calls.flatMap(({ name, args }) => [
    "",
    `${name}: ${args.description}`,
    ...args.prompt.split("\n").map((line) => `  ${line}`.trimEnd()),
  ]);
}
