import { commandOf, findProjects, workingFiles } from "@peaks/checks";
import type { Subject } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { cut, redact } from "@peaks/text";

/** Which checks the gates will run, so that the agent need not guess. */
export async function checkNotes(ctx: Context, { request, tree }: Subject): Promise<string[]> {
  if (request.state.type === "docs") return [];
  try {
    const projects = await findProjects(workingFiles(ctx, tree), request.config);
    const commands = projects
      .flatMap(({ checks }) => checks)
      .filter(({ kind }) => ["typecheck", "lint", "format", "test"].includes(kind))
      .map((check) => `${commandOf(check)}${check.folder === "." ? "" : ` (in ${check.folder})`}`);
    const { items, omitted } = cut(commands, 6);
    const rest = omitted > 0 ? [`${omitted} more, which \`peaks doctor\` lists`] : [];
    return items.length > 0 ? [`The checks: ${redact([...items, ...rest].join("; "))}`] : [];
  } catch (error) {
    if (error instanceof PeaksError) return [error.message];
    throw error;
  }
}
