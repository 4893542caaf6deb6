import type { Change } from "@peaks/gates";
import { type FileChange, hiddenDifferences, identityOf, type Repo, type Tree } from "@peaks/git";
import type { Config } from "@peaks/runtime-fs";
import { memoize } from "@peaks/text";
import { workingFiles } from "../find/files.js";
import { findProjects } from "../find/projects.js";
import type { Layout } from "./builds.js";
import { findReferences } from "./references.js";
import { type Selection, selectChecks } from "./select.js";

/** The checks that a change can affect, and what it takes to run them. */
export interface Plan extends Selection, Layout {
  /** The identity of the code in a look at the working tree. */
  codeOf(tree: Tree): string;
}

export interface PlanOptions {
  config: Config;
  /** The change by content and by class. Without the latter, every check is affected. */
  change: readonly FileChange[];
  changed?: readonly Change[];
  /** The part of the change that HEAD holds. */
  committed?: readonly FileChange[];
}

/** What a run records of the code that it ran on. Its result holds for as long as this is the same. */
export function codeUnderTest(
  tree: Tree,
  change: PlanOptions["change"],
  committed?: PlanOptions["committed"],
): string {
  const identity = identityOf(tree, { distrust: committed });
  return `${identity}-${hiddenDifferences(tree, change)}`;
}

/** Finds the checks for a change. A damaged manifest in a project that it affects is an error. */
export async function planChecks(
  repo: Repo,
  tree: Tree,
  { config, change, changed, committed }: PlanOptions,
): Promise<Plan> {
  const codeOf = memoize((look: Tree) => codeUnderTest(look, change, committed));
  const files = { ...workingFiles(repo, tree), mayCache: true };
  const projects = await findProjects(files, config);
  const references = await findReferences(repo, projects, () => codeOf(tree));
  const selection = selectChecks(projects, references, changed);
  const damaged = projects.find(
    ({ folder, damage }) => damage && selection.affected.includes(folder),
  );
  if (damaged) throw damaged.damage;
  return { ...selection, repo, files, projects, references, codeOf };
}
