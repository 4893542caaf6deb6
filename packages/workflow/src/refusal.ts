import type { Problem } from "@peaks/gates";
import { PeaksError } from "@peaks/runtime-fs";
import { type Action, count, distinctActions } from "@peaks/text";

export const NO_GIT =
  "Proof needs git, and this project is not in a repository. Run `git init` before changing code.";

export type PrintedProblem = Pick<Problem, "code" | "path" | "line" | "message">;

export function printed({ code, path, line, message }: Problem): PrintedProblem {
  return { code, path, line, message };
}

/** The error that names every problem, and the commands that lead on once they are dealt with. */
export function refusal(
  subject: string,
  problems: readonly Problem[],
  retry?: Action,
  warnings: string[] = [],
): PeaksError {
  const asks = problems.some(({ code }) => code === "CONFIRMATION_REQUIRED");
  const missing = problems.flatMap(({ code, path, message }) =>
    code === "PREREQUISITES_MISSING" && path ? { path, description: message } : [],
  );
  const ways = [
    ...problems.flatMap(({ fix }) => fix ?? []),
    ...(retry ? [asks ? retry.with("--confirm") : retry] : []),
  ];
  return new PeaksError(
    problems[0]?.code ?? "OUT_OF_ORDER",
    `${subject}: ${count(problems.length, "problem")}.`,
    {
      data: { problems: problems.map(printed), missing },
      nextActions: distinctActions(ways),
      warnings,
    },
  );
}
