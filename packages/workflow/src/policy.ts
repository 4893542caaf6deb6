import type { ProjectFiles } from "@peaks/checks";
import { alteredScripts, defineChecks, findChecks, workingFiles } from "@peaks/checks";
import { committedText } from "@peaks/git";
import type { Policy } from "@peaks/requests";
import type { Config, Context } from "@peaks/runtime-fs";
import { attempt, layout, PeaksError, parseConfig } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { Loaded } from "./load.js";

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

/** The rules that a request began under. One that peaks did not begin takes those of its base commit. */
export function policyAtBase(ctx: Context, { request, bench }: Loaded): Policy | undefined {
  const commit = bench.base?.commit;
  if (request.proof.policy || !commit) return request.proof.policy;
  const read = (path: string): string | undefined => committedText(ctx, commit, path);
  return policyOf({ ...workingFiles(ctx.root), read }, parseConfig(read(layout.config)));
}

/** How the checks were changed or removed, a sentence each. Adding one is no alteration. */
export function alterations(
  before: Policy | undefined,
  now: Policy,
  isRefactor: boolean,
): string[] {
  if (!before) return [];
  const differs = (name: string): boolean => before.checks[name] !== now.checks[name];
  const matters = (name: string): boolean => {
    // These two follow from the test script, and the full suite stands in for the first.
    if (name === "testChanged") return !differs("test") && name in now.checks;
    return name !== "coverage" || isRefactor;
  };
  const checks = Object.entries(before.checks)
    .filter(([name]) => differs(name) && matters(name))
    .map(([name, was]) =>
      now.checks[name]
        ? `The ${name} check changed from \`${was}\` to \`${now.checks[name]}\`.`
        : `The ${name} check, \`${was}\`, was removed.`,
    );
  const lowered = isRefactor && now.refactorCoverage < before.refactorCoverage;
  return lowered
    ? [
        ...checks,
        `refactorCoverage was lowered from ${before.refactorCoverage} to ${now.refactorCoverage}.`,
      ]
    : checks;
}

/** The same for the scripts of packages below the root, which a workspace's checks run. */
export function memberAlterations({ request, code, bench: { base, tree } }: Loaded): string[] {
  const members = code
    .changes()
    ?.filter(({ path, status }) => status === "modified" && path.endsWith("/package.json"));
  return (members ?? [])
    .flatMap(({ path }) => {
      const [before, after] = [base && tree.textAt(base, path), tree.textAt(tree.snapshot(), path)];
      return before && after ? alteredScripts(path, redact(before), redact(after)) : [];
    })
    .filter((change) => !request.proof.confirmed.includes(change));
}
