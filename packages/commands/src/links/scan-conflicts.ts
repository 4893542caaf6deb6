import type { Problem } from "@peaks/gates";
import { type FileChange, type Tree, textsOf } from "@peaks/git";
import { addedConflicts } from "@peaks/scan";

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
