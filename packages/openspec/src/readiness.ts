import type { Context } from "@peaks/runtime-fs";
import { readChange } from "./change.js";
import { inspect } from "./inspect.js";
import type { Issue } from "./issue.js";
import { error, inFile, isError } from "./issue.js";
import { archivedFolder, changeFolder, changeIds } from "./paths.js";
import { NO_ACCEPTANCE, rdInput } from "./to-rd.js";

/** Why work cannot rest on a change: it is gone, invalid, or has nothing to be accepted by. */
export function readinessIssues({ root }: Context, id: string): Issue[] {
  if (!changeIds(root).includes(id)) {
    // An archived change is part of the specs, and no longer fits them as a delta.
    if (archivedFolder(root, id)) return [];
    return inFile(changeFolder(id), [error("The change is gone. Restore its folder.")]);
  }
  const change = readChange(root, id);
  const acceptance = rdInput(change).acceptance.length > 0 ? [] : [error(NO_ACCEPTANCE)];
  return [
    ...inspect(root, change).issues.filter(isError),
    ...inFile(`${change.folder}/proposal.md`, acceptance),
  ];
}
