import { posix } from "node:path";
import type { Change } from "@peaks/gates";
import { fileClassOf, isAmongCode, isCodeFile } from "@peaks/git";
import {
  type Check,
  type CheckKind,
  checkKinds,
  checkOf,
  isIn,
  type Project,
  projectsAround,
} from "../find/check.js";
import type { ProjectFiles } from "../find/files.js";
import { languages } from "../find/languages/all.js";
import { closure, type References } from "./references.js";

/** The checks that a change can affect. */
export interface Selection {
  /** In the order to run them, without the builds that they may need. */
  checks: Check[];
  /** The folders of the projects that the change touches, or that depend on one. */
  affected: string[];
  /** The changed source that no test check covers, by the folder of its project. */
  uncovered: { folder: string; files: string[] }[];
  /** The names of the test checks that cover the changed source most directly. */
  direct: string[];
}

/** The project that a file belongs to: the nearest of its language, or else the nearest. */
export function ownerOf(projects: readonly Project[], path: string): Project | undefined {
  const extension = posix.extname(path).slice(1);
  const own = languages.filter(({ extensions }) => extensions.includes(extension));
  const around = projectsAround(projects, path);
  const fits = ({ configured, languages: spoken }: Project): boolean =>
    configured === true || own.some(({ name }) => spoken.includes(name));
  return (own.length > 0 ? around.find(fits) : undefined) ?? around[0];
}

/** The projects around one that share a language with it or are configured, nearest first. */
function enclosing(projects: readonly Project[], project: Project): Project[] {
  const isAlike = ({ configured, languages }: Project): boolean =>
    configured === true ||
    project.languages.length === 0 ||
    languages.some((name) => project.languages.includes(name));
  return projectsAround(projects, project.folder).filter(
    (each) => each !== project && isAlike(each),
  );
}

const fansOut =
  /\b(turbo|lerna run|nx run-many|pnpm\b.* (-r|--recursive)|npm\b.* (--workspaces|-ws)|yarn workspaces|bun\b.* --workspaces)\b/;
const narrows =
  /\s(--(filter|scope|ignore|affected|since|projects|exclude|include|workspace)\b|-[Fp]\b)/;

/** Whether a workspace's check runs a member's script in every member, as `pnpm -r test` does. */
function runsEverywhere(outer: Check, inner: Check): boolean {
  const scripts = inner.commands.map((command) => /^\w+ run (\S+)$/.exec(command)?.[1]);
  const commands = outer.definition
    .split(/[&|;]/)
    .filter((each) => fansOut.test(each) && !narrows.test(each));
  // In a definition, a script's body follows its name and a colon.
  const words = commands.flatMap((command) => (command.split(": ").at(-1) ?? "").split(/[\s,=)]+/));
  return scripts.every((script) => script !== undefined && words.includes(script));
}

/** The checks of one kind that answer for a project: its own, and those of the projects around it that reach it. */
function checksFor(projects: readonly Project[], project: Project, kind: CheckKind): Check[] {
  const own = checkOf(project, kind);
  const around = enclosing(projects, project);
  const [nearest] = around.flatMap((each) => checkOf(each, kind) ?? []);
  if (!own) return nearest ? [nearest] : [];
  if (!nearest || project.configured) return [own];
  const isMember = nearest.folder === project.workspace;
  if (isMember && runsEverywhere(nearest, own)) return [nearest];
  // A workspace's tests can import any member, and a runner that is given no paths collects every folder below it.
  const collects = project.languages.includes("python")
    ? around.some(({ folder, collectsBelow }) => folder === nearest.folder && collectsBelow)
    : isMember || isBareRunner(nearest);
  return (kind === "test" ? collects : isMember || project.languages.includes("python"))
    ? [nearest, own]
    : [own];
}

/** The folders of the projects that a changed file touches. */
function touchedBy(projects: readonly Project[], file: Change): string[] {
  const owner = ownerOf(projects, file.path);
  if (!owner) return [];
  const inner = projects.filter(({ folder }) => isIn(owner.folder, folder));
  // What lies in a root without tests may be used by any project, and a workspace's settings apply to its members.
  const isShared = file.class !== "docs" && owner.folder === "." && !checkOf(owner, "test");
  const isSetting = file.class === "config" || file.class === "lockfile";
  const sharers = inner.filter(
    ({ workspace }) => isShared || (isSetting && workspace === owner.folder),
  );
  // Until it had a manifest, a folder's code belonged to the project around it.
  const isNew = isSetting && file.status === "added" && posix.dirname(file.path) === owner.folder;
  const former = isNew ? projectsAround(projects, owner.folder).slice(1, 2) : [];
  return [owner, ...sharers, ...former].map(({ folder }) => folder);
}

/** Examples depend on the project, but are rarely installed, and run only when they change themselves. */
function isExample({ folder, workspace, configured }: Project): boolean {
  return (
    !workspace &&
    !configured &&
    /(^|\/)(examples?|samples?|demos?|docs?|website|bench\w*|fuzz)(\/|$)/.test(folder)
  );
}

/** The test checks that cover a project: those that answer for it, or else for a project that uses it. */
export function testsCovering(
  projects: readonly Project[],
  references: References,
  project: Project,
): Check[] {
  const own = checksFor(projects, project, "test");
  if (own.length > 0) return own;
  return withDependents(projects, references, [project.folder]).flatMap((user) =>
    checksFor(projects, user, "test"),
  );
}

function withDependents(
  projects: readonly Project[],
  references: References,
  folders: readonly string[],
): Project[] {
  const examples = new Set(projects.filter(isExample).map(({ folder }) => folder));
  const users = (folder: string): string[] =>
    references.flatMap(([from, to]) => (to === folder && !examples.has(from) ? from : []));
  const reached = new Set(closure(folders, users));
  return projects.filter(({ folder }) => reached.has(folder));
}

/** What a change has to pass. Where nobody knows what has changed, that is everything. */
export function selectChecks(
  projects: readonly Project[],
  references: References,
  changed: readonly Change[] = [],
): Selection {
  const touched = changed.flatMap((file) => touchedBy(projects, file));
  const affected =
    changed.length > 0
      ? withDependents(projects, references, touched)
      : projects.filter((each) => !isExample(each));
  const checks = checkKinds
    .filter((kind) => kind !== "build")
    .flatMap((kind) => affected.flatMap((project) => checksFor(projects, project, kind)));

  const source = new Map<Project, string[]>();
  for (const { path, class: kind, status } of changed) {
    const owner = kind === "source" && status !== "deleted" && ownerOf(projects, path);
    if (owner) source.set(owner, [...(source.get(owner) ?? []), path]);
  }
  const covers = [...source].map(([project, files]) => ({
    folder: project.folder,
    files,
    tests: testsCovering(projects, references, project),
  }));
  return {
    checks: [...new Set(checks)],
    affected: affected.map(({ folder }) => folder),
    uncovered: covers.flatMap(({ tests, ...rest }) => (tests.length === 0 ? rest : [])),
    direct: covers.flatMap(({ tests }) => tests.at(-1)?.name ?? []),
  };
}

/** Whether a member's check only starts a runner, so that it adds nothing once another check has run its tests. */
export function isBareRunner({ definition }: Check): boolean {
  return /^\w+ run \S+ \(\S+: (vitest( run)?|jest|mocha|node --test|bun test)\)$/.test(definition);
}

/** Whether a document lies among source, where the program or its tests may read it. */
export function liesAmongSource(files: ProjectFiles, path: string): boolean {
  // Rust runs the examples in a document that a crate includes.
  if (isAmongCode(path) || files.read("src/lib.rs")?.includes(`/${posix.basename(path)}")`))
    return true;
  if (/^docs?\/|^(readme|changelog|contributing|licen[cs]e)[^/]*$/i.test(path)) return false;
  const folder = posix.dirname(path);
  return files
    .list(folder)
    .some((name) => isCodeFile(name) && fileClassOf(posix.join(folder, name)) === "source");
}
