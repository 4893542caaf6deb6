import type { Line } from "@peaks/text";

/** Several rules ask the same of one document. This has it worked out once. */
export function oncePerDocument<T>(
  read: (lines: readonly Line[]) => T,
): (lines: readonly Line[]) => T {
  const answers = new WeakMap<readonly Line[], { value: T }>();
  return (lines) => {
    const answer = answers.get(lines) ?? { value: read(lines) };
    answers.set(lines, answer);
    return answer.value;
  };
}
