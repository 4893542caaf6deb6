import type { Problem } from "@peaks/gates";
import { nextCommand } from "@peaks/gates";
import { PeaksError } from "@peaks/runtime-fs";
import { count } from "@peaks/text";

export type PrintedProblem = Pick<Problem, "code" | "path" | "message">;

export function printed({ code, path, message }: Problem): PrintedProblem {
  return { code, path, message };
}

/** The error that names every problem, and the commands that lead on once they are dealt with. */
export function refusal(
  subject: string,
  problems: readonly Problem[],
  retry?: string,
  warnings: string[] = [],
): PeaksError {
  const asked =
    problems.some(({ code }) => code === "CONFIRMATION_REQUIRED") && !retry?.endsWith("--confirm");
  const missing = problems.flatMap(({ code, path, message }) =>
    code === "PREREQUISITES_MISSING" && path ? { path, description: message } : [],
  );
  const fixes = problems.flatMap(({ fix }) => fix ?? []);
  return new PeaksError(
    problems[0]?.code ?? "OUT_OF_ORDER",
    `${subject}: ${count(problems.length, "problem")}.`,
    {
      data: { problems: problems.map(printed), missing },
      nextActions: [
        ...new Set([...fixes, ...(retry ? [asked ? `${retry} --confirm` : retry] : [])]),
      ],
      warnings,
    },
  );
}

/** The error for a request that another call changed while this one was being judged. */
export function overtaken(id: string): PeaksError {
  const message = "Another call moved the request on meanwhile.";
  return refusal(`${id} was not moved`, [{ code: "OUT_OF_ORDER", message }], nextCommand(id));
}
