import { posix } from "node:path";
import { fileClassOf } from "@peaks/git";
import {
  attempt,
  type Checks,
  type Config,
  damagedFile,
  layout,
  orAbsent,
  PeaksError,
} from "@peaks/runtime-fs";
import { quote, unique } from "@peaks/text";
import { type Check, type Commands, checkKinds, commandOf, type Project } from "./check.js";
import { type CiCommand, readCi } from "./ci.js";
import { define } from "./definitions.js";
import { type ProjectFiles, within } from "./files.js";
import type { Language, Place } from "./language.js";
import { languages } from "./languages/all.js";
import { isRunByCi, makeChecks, makefiles } from "./languages/make.js";
import { hasPythonTests, python } from "./languages/python.js";
import { findMembers } from "./workspaces.js";

function checksFrom(files: ProjectFiles, folder: string, commands: Commands): Check[] {
  return checkKinds.flatMap((kind) => {
    const own = [...new Set(commands[kind])].filter((command) => command.trim());
    const name = folder === "." ? kind : `${folder}:${kind}`;
    const definition = define(files, commandOf({ commands: own }));
    return own.length > 0 ? { name, kind, folder, commands: own, definition } : [];
  });
}

function languagesOf({ folder, files }: Omit<Place, "ci">): Language[] {
  const names = files.list(".");
  return languages.filter(
    (language) =>
      language.manifests.some((name) => names.includes(name)) ||
      (language === python && folder === "." && hasPythonTests(files)),
  );
}

/** The commands that a folder's files imply. One in several languages must pass those of each. */
function detect(place: Place, spoken: readonly Language[]): Commands {
  const found = spoken.map((language) => language.checks(place));
  const fallback = makeChecks(place);
  return Object.fromEntries(
    checkKinds.map((kind) => {
      const commands = found.flatMap((each) => each[kind] ?? []);
      const rules = fallback[kind] ?? [];
      if (kind !== "test") return [kind, [...commands, ...rules]];
      // A rule that the CI runs may set up what the bare runner lacks.
      const prefersRule = rules.length > 0 && isRunByCi(place, "make test");
      return [kind, commands.length === 0 || prefersRule ? rules : commands];
    }),
  );
}

function projectAt(place: Place, { build }: Config, configured?: Checks): Project {
  const { files, folder } = place;
  const spoken = languagesOf(place);
  const read = () => ({
    found: detect(place, spoken),
    links: spoken.flatMap((language) => language.links?.(files) ?? []),
  });
  // Configured checks still need the build, if a manifest tells of one. They need no sound manifest.
  const { found = {}, links = [] } = (configured ? orAbsent(read) : read()) ?? {};
  const given = Object.entries(configured ?? {}).map(([kind, line = ""]) => [kind, [line]]);
  const commands: Commands = configured
    ? { build: found.build, ...Object.fromEntries(given) }
    : found;
  if (build !== undefined) commands.build = folder === "." ? [build] : [];
  return {
    folder,
    languages: spoken.map(({ name }) => name),
    checks: checksFrom(files, folder, commands),
    names: links.flatMap(({ names }) => names),
    needs: links.flatMap(({ needs }) => needs),
    configured: configured && true,
    collectsBelow: spoken.includes(python) ? hasPythonTests(files) : undefined,
  };
}

/** A manifest among test data, documentation or copied code describes no project of this repository. */
function isIncidental(folder: string): boolean {
  const foreign =
    /(^|\/)(\.[^/]+|vendor|third[_-]party|templates?|fixtures?|testdata|__fixtures__)(\/|$)/;
  const isInsideTests = fileClassOf(`${posix.dirname(folder)}/data`) === "test";
  return foreign.test(folder) || isInsideTests;
}

/** The folders under the root that have a manifest or a Makefile. */
function candidates(files: ProjectFiles): string[] {
  const names = new Set([languages.flatMap((each) => each.manifests), makefiles, "go.work"].flat());
  const paths = files
    .manifests()
    .filter((path) => names.has(posix.basename(path)) && files.has(path));
  // Sphinx keeps a `requirements.txt` among the docs, and so do many suites of tests.
  const isForTooling = (path: string): boolean =>
    /(^|\/)(docs?|tests?)\/(requirements\.txt|pytest\.\w+)$/.test(path);
  return unique([".", ...paths.filter((path) => !isForTooling(path)).map(posix.dirname)]).sort();
}

function configuredProjects(files: ProjectFiles, config: Config): Map<string, Checks> {
  const entries = Object.entries(config.projects ?? {}).map(([typed, checks]): [string, Checks] => {
    const folder = posix.join(typed.replaceAll("\\", "/"), ".").replace(/\/$/, "");
    if (/^(\.\.(\/|$)|\/|\w:)/.test(folder) || !files.has(folder))
      throw damagedFile(layout.config, `projects: ${typed} is no folder inside the project.`);
    return [folder, checks];
  });
  return new Map(config.checks ? [...entries, [".", config.checks]] : entries);
}

/** The CI's commands for a folder. A tool that is aimed at a project's folder from the root checks that project. */
function ciIn(ci: readonly CiCommand[], folder: string): string[] {
  const commands = ci.flatMap(({ folder: start, command }) => {
    if (start === folder) return command;
    const isAimed = start === "." && command.replace(/\/$/, "").endsWith(` ${folder}`);
    return isAimed ? command.replace(/\S+$/, ".") : [];
  });
  return unique(commands);
}

/**
 * A repository's projects with their checks, the root first. A `checks` key in the config turns
 * detection off, and leaves the root and the folders under `projects`.
 */
export async function findProjects(files: ProjectFiles, config: Config): Promise<Project[]> {
  const configured = configuredProjects(files, config);
  const found = config.checks ? [] : candidates(files);
  const members = await findMembers(files, found);
  const ci = config.checks ? [] : await readCi(files);
  const folders = found.filter((each) => each === "." || members.has(each) || !isIncidental(each));
  return [...new Set([".", ...folders, ...configured.keys()])]
    .map((folder): Project => {
      const place = { folder, files: within(files, folder), ci: ciIn(ci, folder) };
      const read = attempt(() => projectAt(place, config, configured.get(folder)));
      if (!(read instanceof PeaksError)) return { ...read, workspace: members.get(folder) };
      if (folder === ".") throw read;
      const languages = languagesOf(place).map(({ name }) => name);
      return { folder, languages, checks: [], names: [], needs: [], damage: read };
    })
    .filter(
      ({ folder, languages, checks }) => folder === "." || languages.length + checks.length > 0,
    );
}

/** The command that readies a new checkout: the configured one, or each project's frozen install. */
export async function findSetup(files: ProjectFiles, config: Config): Promise<string | undefined> {
  if (config.setup !== undefined) return config.setup.trim() || undefined;
  const projects = await findProjects(files, { ...config, checks: undefined });
  const commands = projects.flatMap(({ folder }) => {
    const own = within(files, folder);
    return languagesOf({ folder, files: own })
      .flatMap((language) => language.setup?.(own) ?? [])
      .map((command) => (folder === "." ? command : `(cd ${quote(folder)} && ${command})`));
  });
  return commands.join(" && ") || undefined;
}
