import type { Check, Layout, Selection } from "@peaks/checks";
import {
  findProjects,
  findReferences,
  liesAmongSource,
  selectChecks,
  workingFiles,
} from "@peaks/checks";
import { hiddenDifferences, identityOf, type Tree } from "@peaks/git";
import { rollbackPoint, type Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";

/** The checks that a request's change can affect, and what it takes to run them. */
export interface Plan extends Selection, Layout {
  /** The identity of the code in a look at the working tree. */
  codeOf(tree: Tree): string;
}

/** Puts the base commit into changed-only tests. Without one, they cannot run. */
function withBase(check: Check, commit: string | null): Check[] {
  if (!check.definition.includes("{base}")) return [check];
  if (!commit && check.kind === "testChanged") return [];
  const fill = (text: string): string => text.replaceAll("{base}", commit ?? "HEAD");
  return [{ ...check, commands: check.commands.map(fill), definition: fill(check.definition) }];
}

/**
 * Finds the checks for a request's change, or for `scope` if there is no change yet. A docs request
 * has none, unless one of its files lies among source.
 */
export async function planChecks(
  ctx: Context,
  subject: Subject & { tree: Tree },
  scope?: readonly string[],
): Promise<Plan | undefined> {
  const { request, code, tree, base } = subject;
  const files = { ...workingFiles(ctx, tree), mayCache: true };
  if (
    request.state.type === "docs" &&
    !code.changes?.some(({ path }) => liesAmongSource(files, path))
  )
    return undefined;

  const identities = new WeakMap<Tree, string>();
  const codeOf = (look: Tree): string => {
    const identity =
      identities.get(look) ??
      `${identityOf(look, base, { distrust: base?.committed })}-${hiddenDifferences(look, code.files)}`;
    identities.set(look, identity);
    return identity;
  };
  const projects = await findProjects(files, request.config);
  const references = await findReferences(ctx, projects, () => codeOf(tree));
  const changed =
    scope?.map((path) => ({ path, class: "source", status: "modified" as const })) ?? code.changes;
  const selection = selectChecks(projects, scope ? [] : references, changed);
  const damaged = projects.find(
    ({ folder, damage }) => damage && selection.affected.includes(folder),
  );
  if (damaged) throw damaged.damage;
  const checks = selection.checks.flatMap((check) => withBase(check, rollbackPoint(subject)));
  return { ...selection, checks, repo: ctx, files, projects, references, codeOf };
}
