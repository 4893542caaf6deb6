import type { Coverage } from "@peaks/checks";
import type { Observations } from "@peaks/gates";
import { statements } from "@peaks/gates/documents";
import { fileClassOf, globMatcher } from "@peaks/git";
import type { Request } from "@peaks/requests";
import { fileInfo, readText, relativePath } from "@peaks/runtime-fs";
import { plain } from "@peaks/text";

/** The paths, folders and globs under the plan's `## Scope`. */
function scopeOf(root: string, { evidence }: Request): string[] {
  const items = statements(evidence.find(({ spec }) => spec.id === "plan")?.lines ?? [], "scope");
  return items
    .flatMap((item) => [item, ...(item.match(/`[^`]+`/g) ?? []), ...item.split(/[\s,，;:：()]+/)])
    .map((word) =>
      word.includes("/*") ? word.replaceAll("`", "") : plain(word).replace(/\.$/, ""),
    )
    .filter((word) => /[./]/.test(word) || items.includes(word))
    .map((word) => relativePath(root, word));
}

/**
 * The percentage of lines covered in a refactor's scope or, if that names no code, in the project.
 * A source file in the scope that the report leaves out was never loaded, so none of it is covered.
 */
export async function scopeCoverage(
  root: string,
  request: Request,
  coverage: Coverage,
): Promise<Observations["coverage"]> {
  const scope = [...new Set(scopeOf(root, request))];
  const matches = await globMatcher(scope);
  const reported = Object.entries(coverage).filter(
    ([file]) => matches(file) || scope.includes(file),
  );
  const unloaded = scope
    .filter(
      (path) =>
        path.length < 250 &&
        !(path in coverage) &&
        fileClassOf(path) === "source" &&
        fileInfo(root, path)?.isFile(),
    )
    .map((path): [number, number] => [0, readText(root, path)?.match(/^.*\S.*$/gm)?.length ?? 0]);
  const inScope = [...reported.map(([, lines]) => lines), ...unloaded];
  const counted = inScope.length > 0 ? inScope : Object.values(coverage);
  const sum = (index: 0 | 1): number => counted.reduce((total, lines) => total + lines[index], 0);
  if (sum(1) === 0) return undefined;
  return {
    percent: (100 * sum(0)) / sum(1),
    needed: request.config.refactorCoverage,
    of: inScope.length > 0 ? "the plan's scope" : "the project",
  };
}
