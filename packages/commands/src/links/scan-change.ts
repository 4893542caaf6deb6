import type { Change, Problem } from "@peaks/gates";
import type { FileChange, Tree } from "@peaks/git";
import { textsOf } from "@peaks/git";
import { addedConflicts, notesForFiles } from "@peaks/scan";
import { cut } from "@peaks/text";

/** The conflicts that these changed manifests have brought in since the request began. */
export function stackConflicts({ store }: Tree, manifests: readonly FileChange[]): Problem[] {
  const changes = manifests.flatMap((file) => {
    const { before, after } = textsOf(store, file);
    // With its earlier text lost, an old conflict could not be told from a new one.
    return before === undefined
      ? []
      : { path: file.path, before: before || undefined, after: after || undefined };
  });
  return addedConflicts(changes).map(({ path, message }) => ({
    code: "STACK_CONFLICT",
    path,
    message: `${message} Take it out, or waive this if the user wants it.`,
    key: `stack ${message}`,
  }));
}

const NOTES_SHOWN = 4;

/** What a reviewer should know about the majors that the changed files import. */
export async function reviewNotes(root: string, changes: readonly Change[]): Promise<string[]> {
  const paths = changes.filter(({ status }) => status !== "deleted").map(({ path }) => path);
  const { items, omitted } = cut(await notesForFiles(root, paths), NOTES_SHOWN);
  return omitted > 0 ? [...items, `\`peaks scan libraries\` has ${omitted} more.`] : items;
}
