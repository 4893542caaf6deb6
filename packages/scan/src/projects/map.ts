import { commandOf, type Project } from "@peaks/checks";
import { compareText, redact, unique, uniqueBy } from "@peaks/text";
import { isNotable, isServerFramework, isUiFramework } from "../archetype/frameworks.js";
import { languagesIn } from "../files/file.js";
import { below, parentOf, upFrom } from "../files/paths.js";
import { folderRoles } from "../files/roles.js";
import { tally } from "../lists.js";
import type { Part } from "../stack/profile.js";
import { areas } from "../stack/tools.js";
import { codeOf, findSource, packageJsonOf, type Survey, type Unit } from "../survey.js";
import { describeItem, describeLibrary } from "../text.js";
import { checkedProjects } from "./find.js";

/** How much a newcomer needs to know of each kind of project. Each project that needs it adds 1. */
const interest = {
  workspace: 50,
  "full-stack app": 50,
  "front end": 50,
  server: 50,
  program: 2,
  "UI library": 0,
  library: 0,
  tooling: -50,
  tests: -50,
  "docs or example": -100,
};
type Kind = keyof typeof interest;

const commandKinds = ["build", "typecheck", "lint", "format", "test"] as const;
type Commands = Partial<Record<(typeof commandKinds)[number], string>>;

/** One workspace member, or other folder with a manifest. */
export interface ProjectSummary {
  path: string;
  kind: Kind;
  name?: string;
  description?: string;
  languages: string[];
  /** Its language versions, frameworks and tools, such as `react 18`. */
  stack: string[];
  /** The paths of the projects in this repository that it needs. */
  dependsOn: string[];
  /** To be run in its folder. */
  commands: Commands;
}

/** What works in every project of a language, although no gate runs it there. */
const usualCommands: Record<string, Commands> = {
  go: { build: "go build ./..." },
  rust: { build: "cargo build", test: "cargo test" },
};

function commandsOf({ languages, checks, configured }: Project): Commands {
  const usual = configured ? [] : languages.map((name) => usualCommands[name]);
  const entries = commandKinds.map((kind) => {
    const check = checks.find((each) => each.kind === kind);
    const commands = check?.commands ?? usual.flatMap((each) => each?.[kind] ?? []);
    return [kind, redact(commandOf({ commands }))];
  });
  return Object.fromEntries(entries.filter(([, command]) => command));
}

const programEntry = /^(?:(?:cmd\/[^/]+\/)?main\.go|src\/(?:main|bin\/.+)\.rs|Program\.cs)$/;

function kindOf({ unit, hasUi, hasServer }: Part, isNeeded: boolean, hasInner: boolean): Kind {
  if (hasInner && codeOf(unit).length === 0) return "workspace";
  if (unit.isTooling) return "tooling";
  if (hasServer) return hasUi ? "full-stack app" : "server";
  if (hasUi) return isNeeded || packageJsonOf(unit)?.isImportable ? "UI library" : "front end";
  if (unit.manifests.some(({ hasBin }) => hasBin)) return "program";
  const entry = findSource(unit, ({ path }) => programEntry.test(below(unit.folder, path)));
  return entry ? "program" : "library";
}

const runtimesOf = (unit?: Unit) => unit?.manifests.flatMap(({ runtime }) => runtime ?? []) ?? [];

/** The language version of the root is not repeated. */
function stackOf({ unit, stack, libraries, hasUi, hasServer }: Part, root?: Unit): string[] {
  const items = areas.flatMap((area) => stack[area]);
  // Next.js is a build tool, a router and a framework, and is named once.
  const tools = uniqueBy(items, (item) => item.package ?? item.name);
  const frameworks = uniqueBy(libraries, ({ name }) => name).filter(
    ({ ecosystem, name, scope }) => {
      if (name === "react-dom" || tools.some((item) => item.package === name)) return false;
      if (isNotable(ecosystem, name)) return scope !== "optionalDependencies" || name === "pytest";
      return (
        (hasUi && isUiFramework(ecosystem, name)) ||
        (hasServer && isServerFramework(ecosystem, name))
      );
    },
  );
  return [
    ...runtimesOf(unit).filter((each) => unit === root || !runtimesOf(root).includes(each)),
    ...frameworks.map(describeLibrary),
    ...tools.map(({ config: _, ...item }) => describeItem(item)),
  ];
}

/** Gives a function that finds the folders of those among `projects` that one of them needs. */
function siblingFinder(projects: readonly Project[]): (from?: Project) => string[] {
  const keysOf = (names: string[], languages: string[]): string[] =>
    languages.flatMap((language) => names.map((name) => `${language} ${name}`));
  const byName = new Map(
    projects.flatMap(({ names, languages, folder }) =>
      keysOf(names, languages).map((key) => [key, folder] as const),
    ),
  );
  return (from) => {
    const folders = keysOf(from?.needs ?? [], from?.languages ?? []).flatMap(
      (key) => byName.get(key) ?? [],
    );
    return unique(folders)
      .filter((folder) => folder !== from?.folder)
      .sort();
  };
}

/** The product's projects and the other workspace members: the root, then apps, then what is most needed. */
export async function mapProjects(survey: Survey, all: readonly Part[]): Promise<ProjectSummary[]> {
  const checked = await checkedProjects(survey);
  // Each folder of a CMake build has a manifest, and is no project for that.
  const isProject = ({ path, unit }: Part): boolean =>
    checked.has(path) || unit.manifests.some(({ ecosystem }) => ecosystem !== "other");
  const parts = new Map(all.filter(isProject).map((part) => [part.path, part]));
  const members = [...checked.values()].filter(
    ({ workspace, configured }) => workspace || configured,
  );
  const paths = unique([...parts.keys(), ...members.map(({ folder }) => folder)]).sort();
  const siblingsOf = siblingFinder(paths.flatMap((path) => checked.get(path) ?? []));
  const needs = paths.map((path) => siblingsOf(checked.get(path)));
  const outer = new Set(paths.flatMap((path) => (path === "." ? [] : upFrom(parentOf(path)))));
  const users = new Map(tally(needs.flat().map((path) => [path, 1])));
  const asides: Record<string, Kind> = { test: "tests", script: "tooling" };

  const summaries = paths.map((path, at): ProjectSummary => {
    const [part, project] = [parts.get(path), checked.get(path)];
    const stated = (key: "name" | "description") =>
      part?.unit.manifests.find((each) => each[key])?.[key];
    const aside = asides[folderRoles()(path)] ?? "docs or example";
    return {
      path,
      kind: part ? kindOf(part, users.has(path), outer.has(part.unit.folder)) : aside,
      name: stated("name") ?? project?.names.find((name) => name !== path),
      description:
        redact(stated("description") ?? "").replace(/^(.{100}\S{0,20}).+/su, "$1…") || undefined,
      languages: part ? languagesIn(codeOf(part.unit), 0.1) : [],
      stack: part ? stackOf(part, survey.units[0]) : [],
      dependsOn: needs[at] ?? [],
      commands: project ? commandsOf(project) : {},
    };
  });
  const weight = ({ path, kind }: ProjectSummary): number =>
    path === "." ? Infinity : interest[kind] + (users.get(path) ?? 0);
  return summaries
    .filter((each) => each.name || each.languages.length + Object.keys(each.commands).length > 0)
    .sort((a, b) => weight(b) - weight(a) || compareText(a.path, b.path));
}
