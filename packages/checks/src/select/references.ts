import { posix } from "node:path";
import type { Repo } from "@peaks/git";
import { fileClassOf, grep } from "@peaks/git";
import { memoize } from "@peaks/text";
import * as v from "valibot";
import { isIn, type Project, projectsAround } from "../find/check.js";
import { escapeRegExp } from "../runners/narrow.js";

/** Pairs of project folders: the first refers to the second, so a change there can break it. */
export type References = [from: string, to: string][];

/** What the projects' manifests and check scripts say: a dependency's name, or a folder that a script enters. */
function declaredReferences(projects: readonly Project[]): References {
  return projects.flatMap((from) => {
    const words = from.checks.flatMap(({ definition }) => definition.split(/[\s"'=;()]+/));
    const paths = words.map((word) => posix.join(from.folder, word));
    const isNeeded = (to: Project): boolean =>
      to.names.some((name) => from.needs.includes(name)) ||
      (!isIn(to.folder, from.folder) && paths.some((path) => isIn(to.folder, path)));
    return projects
      .filter((to) => to !== from && isNeeded(to))
      .map((to): [string, string] => [from.folder, to.folder]);
  });
}

/** What the files say: a relative path that leaves its project, or an import of a workspace member by name. */
function searchReferences(repo: Repo, projects: readonly Project[]): References {
  const byName = new Map(
    projects.flatMap(({ workspace, names, folder }) =>
      workspace ? names.map((name) => [name, folder] as const) : [],
    ),
  );
  const tops = new Set(
    projects.slice(1).map(({ folder }) => escapeRegExp(folder.split("/")[0] ?? "")),
  );
  const patterns = [`(\\.\\./|\\./(${[...tops].join("|")}))[[:alnum:]@_./-]*`];
  if (byName.size > 0)
    patterns.push(
      `(from |import |require\\(|import\\(|(\t|import )([[:alnum:]_.]+ )?)["'](${[...byName.keys()].map(escapeRegExp).join("|")})["'/]`,
    );

  // A Python project beside another is imported by its name, or by its folder's.
  const byModule = new Map(
    projects
      .filter(({ folder, languages }) => folder !== "." && languages.includes("python"))
      .flatMap(({ folder, names }) =>
        [posix.basename(folder), ...names].map(
          (name) => [name.replaceAll("-", "_"), folder] as const,
        ),
      ),
  );
  if (byModule.size > 0)
    patterns.push(`^ *(from|import) (${[...byModule.keys()].map(escapeRegExp).join("|")})([ .]|$)`);

  const ownerOf = memoize((path: string) => projectsAround(projects, path)[0]?.folder ?? ".");
  const found = new Map<string, [string, string]>();
  for (const { path, text } of grep(repo, patterns)) {
    const folder = posix.dirname(path);
    const target =
      byName.get(/["'](.*).$/.exec(text)?.[1] ?? "") ??
      byModule.get(/^ *\w+ (\w+)/.exec(text)?.[1] ?? "") ??
      posix.join(folder, text);
    const [from, to] = [ownerOf(folder), ownerOf(target.replace(/\/$/, ""))];
    if (from === to || target.startsWith("..") || found.has(`${from}\0${to}`)) continue;
    if (!["docs", "lockfile"].includes(fileClassOf(path))) found.set(`${from}\0${to}`, [from, to]);
  }
  return [...found.values()];
}

const CACHE = "references.v1";
const Cached = v.array(v.tuple([v.string(), v.string()]));

/** How projects depend on each other. Given the identity of the `code`, the search of their files is cached. */
export async function findReferences(
  repo: Repo,
  projects: readonly Project[],
  code?: () => string,
): Promise<References> {
  if (projects.length < 2) return [];
  if (!code) return [...declaredReferences(projects), ...searchReferences(repo, projects)];
  const { Memo, readCache, stampOf, writeCache } = await import("@peaks/runtime-fs/cache");
  const known = new Memo(Cached, readCache(repo.root, CACHE));
  const stamp = stampOf(code(), projects.map(({ folder }) => folder).join());
  const searched = known.get(stamp) ?? known.set(stamp, searchReferences(repo, projects));
  if (known.changed) writeCache(repo.root, CACHE, known.toBuffer());
  return [...declaredReferences(projects), ...searched];
}

/** These folders and all that they lead to, each after those that it leads to. */
export function closure(
  folders: Iterable<string>,
  leadsTo: (folder: string) => string[],
): string[] {
  const [seen, order] = [new Set<string>(), [] as string[]];
  const visit = (folder: string): void => {
    if (seen.has(folder)) return;
    seen.add(folder);
    leadsTo(folder).forEach(visit);
    order.push(folder);
  };
  for (const folder of folders) visit(folder);
  return order;
}
