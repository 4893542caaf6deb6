import { findChecks, workingFiles } from "@peaks/checks";
import { isLight } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";

/** Which checks the gates will run, so that the agent need not guess. */
export function checkNotes(root: string, { state, config }: Request): string[] {
  const checks = isLight(state.type) ? {} : attempt(() => findChecks(workingFiles(root), config));
  if (checks instanceof PeaksError) return [checks.message];
  const commands = [checks.typecheck, checks.lint, checks.test].filter(Boolean);
  return commands.length > 0 ? [`The checks: ${redact(commands.join("; "))}`] : [];
}
