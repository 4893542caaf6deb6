import type { Problem } from "@peaks/gates";
import type { Change } from "@peaks/git";
import type { Workbench } from "@peaks/requests";
import { addedConflicts } from "@peaks/scan";

/** The conflicts that these changed manifests have brought in since the request began. */
export function stackConflicts({ tree, base }: Workbench, manifests: readonly Change[]): Problem[] {
  const changes = manifests.flatMap(({ path, status }) => {
    const before = base && status !== "added" ? tree.textAt(base, path) : undefined;
    // With its earlier text lost, an old conflict could not be told from a new one.
    if (before === undefined && status !== "added") return [];
    return { path, before, after: tree.textAt(tree.snapshot(), path) };
  });
  return addedConflicts(changes).map(({ path, message }) => ({
    code: "STACK_CONFLICT",
    path,
    message: `${message} Take it out, or waive this if the user wants it.`,
    key: `stack ${message}`,
  }));
}
