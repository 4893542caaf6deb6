import type { Project, ProjectFiles } from "@peaks/checks";
import { findProjects, overlaid, workingFiles } from "@peaks/checks";
import type { Policy, Rules } from "@peaks/gates";
import {
  committedText,
  type FileChange,
  fileClassOf,
  type Repo,
  type Tree,
  textsOf,
} from "@peaks/git";
import { type Config, layout, PeaksError, parseConfig } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { Request } from "./request.js";

/** A request may be the very one that repairs a broken manifest, so that gives no projects here. */
function readableProjects(files: ProjectFiles, config: Config): Promise<Project[]> {
  return findProjects(files, config).catch((error) => {
    if (error instanceof PeaksError) return [];
    throw error;
  });
}

/** The ledger keeps the checks of the root and of the config. Those of the other projects follow from the code. */
const isKept = ({ folder, configured }: Project): boolean => folder === "." || configured === true;

/** A build is no check of its own unless the config makes it one, so its script may change freely. */
function definitionsOf(projects: readonly Project[], config: Config): Policy["checks"] {
  const checks = projects.flatMap(({ checks }) => checks);
  return Object.fromEntries(
    checks
      .filter(({ kind }) => kind !== "build" || config.build)
      .map(({ name, definition }) => [name, redact(definition)]),
  );
}

function policyFrom(projects: readonly Project[], config: Config): Policy {
  const { fileClasses, maxRepairCycles, refactorCoverage, smallLines, testReport } = config;
  const checks = {
    ...definitionsOf(projects.filter(isKept), config),
    ...(testReport && { testReport }),
  };
  return { checks, fileClasses, maxRepairCycles, refactorCoverage, smallLines };
}

/** The rules that a project's files lay down. */
export async function policyOf(files: ProjectFiles, config: Config): Promise<Policy> {
  return policyFrom(await readableProjects(files, config), config);
}

/** The rules as a commit has them. */
export function policyAt(repo: Repo, commit: string): Promise<Policy> {
  const read = (path: string): string | undefined => committedText(repo, commit, path);
  return policyOf(
    { ...workingFiles(repo), read, manifests: () => [] },
    parseConfig(read(layout.config)),
  );
}

/** The checks of the projects below the root before a change and after it, if it can have altered any. */
async function nestedChecks(
  { config }: Request,
  tree: Tree,
  change: readonly FileChange[],
  projects: readonly Project[],
): Promise<Rules["nested"]> {
  const settings = change.filter(
    ({ path, after }) => after === null || fileClassOf(path) === "config",
  );
  const hasNested = projects.length > 1 || settings.some(({ path }) => path.includes("/"));
  if (settings.length === 0 || !hasNested) return undefined;
  const files = workingFiles(tree.repo, tree);
  const earlier = new Map(
    settings.map((file) => [
      file.path,
      file.before ? () => textsOf(tree.store, file).before : null,
    ]),
  );
  // A configured check, such as `pnpm -r test`, runs the members' scripts as a detected one does.
  const detecting = { ...config, checks: undefined, projects: undefined };
  const nested = async (look: ProjectFiles): Promise<Policy["checks"]> =>
    definitionsOf((await readableProjects(look, detecting)).slice(1), config);
  return { before: await nested(overlaid(files, earlier)), after: await nested(files) };
}

/** The rules as they stand, and what a change has done to the checks of the projects below the root. */
export async function currentRules(
  request: Request,
  tree: Tree,
  change: readonly FileChange[],
  known?: readonly Project[],
): Promise<Rules> {
  const projects = known ?? (await readableProjects(workingFiles(tree.repo, tree), request.config));
  return {
    policy: policyFrom(projects, request.config),
    nested: await nestedChecks(request, tree, change, projects),
  };
}
