import { posix } from "node:path";
import type { Coverage } from "@peaks/checks";
import type { Observations } from "@peaks/gates";
import type { Repo } from "@peaks/git";
import { classifier, fileClassOf, git, globMatcher, isAmongCode } from "@peaks/git";
import { type Request, scopeOf } from "@peaks/requests";
import { fileInfo, readText } from "@peaks/runtime-fs";

/** Whether a file has code that runs. One with only types has no lines to cover. */
function linesToCover(root: string, path: string): number {
  const text = (fileInfo(root, path)?.isFile() && readText(root, path)) || "";
  const isTypes =
    path.endsWith(".d.ts") ||
    (/\.tsx?$/.test(path) && !/\b(function|class|const|let|enum)\b/.test(text));
  return isTypes ? 0 : (text.match(/^.*\S.*$/gm)?.length ?? 0);
}

/** The source that a report leaves out though it is of the same language, and lies where the reported source does. */
function unloadedSource(repo: Repo, reported: readonly string[]): string[] {
  const languageOf = (path: string): string =>
    posix.extname(path).replace(/^\.[cm]?[jt]sx?$/, ".js");
  const topOf = (path: string): string => path.slice(0, path.indexOf("/") + 1);
  const [known, languages, tops] = [
    new Set(reported),
    new Set(reported.map(languageOf)),
    new Set(reported.map(topOf)),
  ];
  return git(repo, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    .split("\0")
    .filter((path) => !known.has(path) && languages.has(languageOf(path)))
    .filter(
      (path) => (tops.has(topOf(path)) || isAmongCode(path)) && fileClassOf(path) === "source",
    );
}

/**
 * The percentage of source lines covered in a refactor's scope or, if that names no code, in the project.
 * Test files do not count. Source that the report leaves out was never loaded, so none of it is covered.
 */
export async function scopeCoverage(
  repo: Repo,
  request: Request,
  coverage: Coverage,
): Promise<Observations["coverage"]> {
  const { root } = repo;
  const scope = [...new Set(scopeOf(root, request))];
  const matches = await globMatcher(scope);
  const classOf = await classifier(request.config.fileClasses);
  const reported = Object.keys(coverage).filter((path) => classOf(path) !== "test");
  const named = scope.filter(
    (path) => path.length < 250 && !(path in coverage) && classOf(path) === "source",
  );
  const linesOf = (path: string): [number, number] =>
    coverage[path] ?? [0, linesToCover(root, path)];
  const all = [...new Set([...reported, ...unloadedSource(repo, reported), ...named])];
  const inScope = all
    .filter((path) => matches(path) || scope.includes(path))
    .map(linesOf)
    .filter(([, total]) => total > 0);
  const counted = inScope.length > 0 ? inScope : all.map(linesOf);
  const sum = (index: 0 | 1): number => counted.reduce((total, lines) => total + lines[index], 0);
  if (sum(1) === 0) return undefined;
  return {
    percent: (100 * sum(0)) / sum(1),
    needed: request.config.refactorCoverage,
    of: inScope.length > 0 ? "the plan's scope" : "the project",
  };
}
