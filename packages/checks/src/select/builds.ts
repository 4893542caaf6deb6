import { posix } from "node:path";
import type { Repo } from "@peaks/git";
import { fileClassOf, grep, ignoredAmong } from "@peaks/git";
import { type Check, checkOf, isIn, type Project, projectsAround } from "../find/check.js";
import { type ProjectFiles, within } from "../find/files.js";
import { readManifest } from "../find/languages/package-json.js";
import { closure, type References } from "./references.js";

/** A repository's projects, and what is needed to look into them. */
export interface Layout {
  repo: Repo;
  files: ProjectFiles;
  projects: readonly Project[];
  references: References;
}

const usualOutputs = ["dist", "build", "lib", "out", "esm", "cjs"];

/** The paths that importing or running a package leads to. */
function entryPoints(files: ProjectFiles): string[] {
  const { main, module, exports, imports, bin } = readManifest(files) ?? {};
  const paths = (value: unknown): string[] =>
    typeof value === "string" ? [posix.join(value)] : Object.values(value ?? {}).flatMap(paths);
  return paths([main, module, exports, imports, bin]).filter((path) => !/^(\.\.|\/)/.test(path));
}

/** Whether tests load a package's ignored build output: its own tests by path or by name, or another project's. */
function loadsOutput({ repo, files }: Layout, project: Project, isImported: boolean): boolean {
  const own = within(files, project.folder);
  const entries = entryPoints(own);
  const outDir = /"outDir"\s*:\s*"(?:\.\/)?([\w.-]+)/.exec(own.read("tsconfig.json") ?? "")?.[1];
  const folders = [
    ...usualOutputs,
    outDir ?? [],
    ...entries.map((path) => /^([\w.-]+)\//.exec(path)?.[1] ?? []),
  ].flat();
  const probe = (folder: string): string => own.pathOf(`${folder}/index.js`);
  const ignored = ignoredAmong(repo, [...folders.map(probe), ...entries.map(own.pathOf)]);
  const isBuiltEntry = entries.some((path) => ignored.has(own.pathOf(path)));
  if (isImported && isBuiltEntry) return true;

  const outputs = [...new Set(folders)].filter((folder) => ignored.has(probe(folder)));
  const byPath = ["\\.\\.(/\\.\\.)*/?", "\\./?", "#[^\"']+"];
  const byName = project.names.map((name) => `${name}(/[^"']*)?`);
  const names = isBuiltEntry ? [...byPath, ...byName] : [];
  const patterns = [
    ...outputs.map((folder) => `["'\`/ ]${folder}["'\`/]`),
    ...names.map((name) => `(from |import |require\\(|import\\()["']${name}["']`),
  ];
  if (patterns.length === 0) return false;
  const inScript = (folder: string): boolean =>
    new RegExp(`[\\s"'/]${folder}([/"'\\s)]|$)`).test(checkOf(project, "test")?.definition ?? "");
  // Tests reach the output themselves, or through a small entry file such as `bin/cli.js`.
  const isLoader = (path: string): boolean =>
    fileClassOf(path) === "test" || /(^|\/)(bin\/[^/]+|(index|cli)\.[cm]?js)$/.test(path);
  return (
    outputs.some(inScript) ||
    grep(repo, patterns, project.folder).some(({ path }) => isLoader(path))
  );
}

/** Whether a test check builds by itself: its script runs the build, or its task runner is told to. */
function buildsItself({ files }: Layout, { definition, folder }: Check): boolean {
  if (/[(;] ?(build|compile): /.test(definition)) return true;
  const tasks = /\b(turbo|nx)\b/.exec(definition)?.[1];
  const settings = tasks && within(files, folder).read(`${tasks}.json`);
  return /"test"\s*:\s*\{[^}]*"dependsOn"\s*:\s*\[[^\]]*"build"/.test(settings ?? "");
}

/**
 * The builds to run before some checks, so that none of them reads stale output. A package comes
 * after those that it depends on. A configured build always runs.
 */
export function buildsBefore(
  layout: Layout,
  checks: readonly Check[],
  isConfigured: boolean,
): Check[] {
  const { projects, references } = layout;
  const buildOf = ({ folder }: Project): Check | undefined =>
    projectsAround(projects, folder).flatMap((each) => checkOf(each, "build") ?? [])[0];
  const readers = checks.filter(({ kind }) => kind !== "lint" && kind !== "format");
  if (readers.length === 0 || !projects.some(buildOf)) return [];
  if (isConfigured) return projects.flatMap((project) => checkOf(project, "build") ?? []);

  const needy = readers.filter((check) => !buildsItself(layout, check));
  const reaches = ({ folder }: Check, project: Project): boolean =>
    folder === project.folder || (isIn(folder, project.folder) && folder === project.workspace);
  const running = projects.filter((project) => needy.some((check) => reaches(check, project)));
  const tested = running.filter((project) =>
    needy.some((check) => check.kind !== "typecheck" && reaches(check, project)),
  );
  const needs = (folder: string): string[] =>
    references.flatMap(([from, to]) => (from === folder ? to : []));
  const folders = running.map(({ folder }) => folder);
  const order = closure(folders, needs);
  const imported = new Set(order.flatMap(needs));
  const builds = order.flatMap((folder) => {
    const project = projects.find((each) => each.folder === folder);
    const build = project?.languages.includes("node") && buildOf(project);
    if (!project || !build || !(imported.has(folder) || tested.includes(project))) return [];
    return loadsOutput(layout, project, imported.has(folder)) ? build : [];
  });
  return [...new Set(builds)];
}
