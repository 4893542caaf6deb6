import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Code } from "@peaks/gates";
import type { Change, Repo, Snapshot, Tree } from "@peaks/git";
import { askGit, committedText, openTree } from "@peaks/git";
import type { FileClasses } from "@peaks/runtime-fs";
import { damagedFile, exists, findWorkTree, layout, parseConfig } from "@peaks/runtime-fs";
import { proofPath } from "./proof-file.js";
import type { Request } from "./request.js";

/** A request's view of the working tree. */
export interface Workbench {
  tree: Tree;
  /** The code as it stood when the request began, if that is known. */
  base: Snapshot | undefined;
}

/** A request that peaks did not begin started from the last commit before it was created. */
function inferBase(repo: Repo, { createdAt, documents }: Request): Snapshot | undefined {
  // QA's and SC's documents may be younger than the work, so their times alone say nothing.
  const dated =
    createdAt && [documents.prd, documents.ui, documents.rd].some((each) => each?.created);
  if (!dated || !findWorkTree(repo.root)) return undefined;
  const commit = askGit(repo, [
    "rev-list",
    "-1",
    `--before=${new Date(createdAt).toISOString()}`,
    "HEAD",
  ]);
  return commit ? { commit, files: {} } : undefined;
}

/**
 * Git compares change times by the second, so it can miss an edit that restores the modification
 * time. The sealed files are therefore read again whenever anything has touched them.
 */
function touchedSinceSeal(root: string, { proof: { sealed } }: Request): string[] {
  const touched = (path: string): boolean =>
    exists(root, path) && lstatSync(join(root, path)).ctimeMs > (sealed?.at ?? 0) - 20;
  return sealed?.files.filter(touched) ?? [];
}

function startOf(
  repo: Repo,
  request: Request,
): { base: Snapshot | undefined; fileClasses: FileClasses } {
  const { proof } = request;
  const base = proof.base ? proof.trees[proof.base] : inferBase(repo, request);
  const configAtBase = (): string | undefined =>
    base?.commit ? committedText(repo, base.commit, layout.config) : undefined;
  return { base, fileClasses: (proof.policy ?? parseConfig(configAtBase())).fileClasses };
}

/** Opens the workbenches of these requests. Those that class files alike share one look at the tree. */
export function shareWorkbench(
  repo: Repo,
  requests: readonly Request[],
): (request: Request) => Promise<Workbench> {
  const distrust = requests.flatMap((request) => touchedSinceSeal(repo.root, request));
  const known = requests.flatMap(({ proof }) => Object.values(proof.trees));
  const trees = new Map<string, Tree>();
  return async (request) => {
    const { base, fileClasses } = startOf(repo, request);
    const key = JSON.stringify(fileClasses);
    const tree = trees.get(key) ?? (await openTree(repo, { fileClasses, distrust, known }));
    trees.set(key, tree);
    return { base, tree };
  };
}

export function openWorkbench(repo: Repo, request: Request): Promise<Workbench> {
  return shareWorkbench(repo, [request])(request);
}

/** The code of a request whose working tree is not looked at. */
export const noCode: Code = { changes: () => undefined, since: () => [] };

/** The code as the rules ask about it. */
export function codeOf(request: Request, { tree, base }: Workbench): Code {
  const recorded = (id: string): Snapshot => {
    const snapshot = request.proof.trees[id];
    if (!snapshot) throw damagedFile(proofPath(request), `it lacks the snapshot ${id}.`);
    return snapshot;
  };
  const { closed } = request.proof;
  return {
    changes: (): Change[] | undefined =>
      base && tree.between(base, closed?.tree ? recorded(closed.tree) : tree.snapshot()),
    since: (id) => tree.between(recorded(id), tree.snapshot()),
  };
}
