import type { ProjectFiles } from "@peaks/checks";
import { alteredScripts, defineChecks, findChecks, workingFiles } from "@peaks/checks";
import type { Policy, Rules } from "@peaks/gates";
import { committedText, type FileChange, type Repo, type Tree, textsOf } from "@peaks/git";
import { attempt, type Config, layout, PeaksError, parseConfig } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { Request } from "./request.js";

/** The rules that a project's files lay down. */
export function policyOf(files: ProjectFiles, config: Config): Policy {
  // A request may be the very one that repairs a broken manifest.
  const found = attempt(() => defineChecks(files, findChecks(files, config)));
  const definitions = Object.entries(found instanceof PeaksError ? {} : found);
  const { fileClasses, maxRepairCycles, refactorCoverage } = config;
  const checks = Object.fromEntries(
    definitions.map(([name, definition]) => [name, redact(definition)]),
  );
  return { checks, fileClasses, maxRepairCycles, refactorCoverage };
}

/** The rules as a commit has them. */
export function policyAt(repo: Repo, commit: string): Policy {
  const read = (path: string): string | undefined => committedText(repo, commit, path);
  return policyOf({ ...workingFiles(repo.root), read }, parseConfig(read(layout.config)));
}

/** The rules as they stand, and what a change has done to the check scripts of packages below the root. */
export function currentRules(
  { config }: Request,
  { repo, store }: Tree,
  change: readonly FileChange[],
): Rules {
  const members = change.filter(
    ({ path, before, after }) => before && after && path.endsWith("/package.json"),
  );
  return {
    policy: policyOf(workingFiles(repo.root), config),
    alteredScripts: members.flatMap((file) => {
      const { before, after } = textsOf(store, file);
      return before && after ? alteredScripts(file.path, redact(before), redact(after)) : [];
    }),
  };
}
