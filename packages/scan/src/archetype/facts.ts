import { type Context, exists, fileInfo, findWorkTree } from "@peaks/runtime-fs";
import { unique } from "@peaks/text";
import { countFiles, type File, languagesIn, pathsOf } from "../files/file.js";
import { askRepository } from "../files/list.js";
import { parentOf, pathIn } from "../files/paths.js";
import { readSource } from "../files/source.js";
import type { Manifest } from "../manifests/manifest.js";
import {
  type Clue,
  codeOf,
  packageJsonOf,
  productManifests,
  type Survey,
  type Unit,
} from "../survey.js";
import { findServers } from "./server.js";
import { findFrameworkUis, findPages } from "./ui.js";

const DAY_MS = 86_400_000;

function daysSince(ctx: Context, ms: number): number {
  return Math.max(0, (ctx.now().getTime() - ms) / DAY_MS);
}

/** The earliest author or commit time in a `git log`. A rebase resets only the commit time. */
function earliestLogged(ctx: Context, args: string[]): number | undefined {
  const log = ["--literal-pathspecs", "log", "--no-show-signature", "--format=%at %ct", ...args];
  const output = askRepository(ctx, log);
  if (!output) return undefined;
  return output
    .split(/\s+/)
    .reduce((least, time) => Math.min(least, Number(time) * 1000), Infinity);
}

/** The age of the project's oldest commit, if it has one. */
function historyDays(ctx: Context): number | undefined {
  // A project in a subfolder is as old as the commits that touch that folder.
  const isTop = findWorkTree(ctx.root) === ctx.root;
  const time = earliestLogged(ctx, isTop ? [] : ["--", "."]);
  return time === undefined ? undefined : daysSince(ctx, time);
}

/** Whole days since a file changed: by git if it is committed, since a clone resets file times. */
function fileAgeDays(ctx: Context, path: string): number | null {
  const time = earliestLogged(ctx, ["-1", "--", path]) ?? fileInfo(ctx.root, path)?.mtimeMs;
  return time === undefined ? null : Math.floor(daysSince(ctx, time));
}

/** The versions that generators give a new package. */
const firstVersion = /^(?:0\.[01]\.|1\.0(?:\.0)?(?![.\d])|\D|$)/;
const pastYear =
  /^(?:#+ |\[?v?\d+\.\d|[^\w\n]*copyright (?!.*Free Software)).*?\b((?:19|20)\d\d)\b/gim;

/** Whether the files tell of earlier releases. A tarball that was unpacked has no commits to tell. */
function hasPast({ ctx, units: [root] }: Survey): boolean {
  if (root?.manifests.some(({ version = "" }) => !firstVersion.test(version))) return true;
  const records = root?.files
    .flatMap(pathsOf)
    .filter((path) => /^(?:change(?:log|s)|history|news|licen[cs]e)[^/]*$/i.test(path));
  return (records ?? [])
    .flatMap((path) => [...(readSource(ctx.root, path) ?? "").matchAll(pastYear)])
    .some(([, year]) => Number(year) < ctx.now().getFullYear() - 1);
}

export const GREENFIELD_FILES = 20;

/** Everything that the archetype is decided from. */
export interface Facts {
  isEmpty: boolean;
  hasManifest: boolean;
  hasPackageJson: boolean;
  hasBrokenManifest: boolean;
  /** Whether its entry exists although it has no source, as in a published package. */
  isOnlyBuilt: boolean;
  srcFileCount: number;
  /** These two are looked up only for a project small enough to be greenfield. */
  historyDays: number | undefined;
  hasPast: boolean;
  lockfileAgeDays: number | null;
  /** The commonest first. */
  languages: string[];
  ui: Clue[];
  /** The packages that use a UI framework. */
  apps: Unit[];
  /** Whether the UI is only a small viewer that comes with a command-line tool. */
  isViewer: boolean;
  servers: Clue[];
  monorepoConfigs: string[];
  apiContracts: string[];
}

const lockfile =
  /^(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|(?:yarn|bun|Cargo|poetry|uv|Pipfile|Gemfile|composer|mix|pubspec)\.lock)$/;
const monorepoConfig = /^(?:pnpm-workspace\.yaml|(?:lerna|nx|turbo|rush)\.json|go\.work)$/;
const apiContract = /(?:^|[.-])(?:openapi|swagger)(?:[.-][\w.-]{1,40})?\.(?:json|ya?ml)$|\.proto$/i;
const notable = new Set(["json", "yaml", "yml", "lock", "lockb", "sum", "work", "proto"]);

function isApiContract({ path, name }: File): boolean {
  const inFolder = /(?:^|\/)(?:openapi|swagger)\/[^/]+\.(?:json|ya?ml)$/.test(path);
  return (inFolder || apiContract.test(name)) && !/fixtures|testdata|examples?\//.test(path);
}

function isViewer({ units, code }: Survey, ui: readonly Clue[]): boolean {
  if (ui.length === 0 || !units.some((unit) => packageJsonOf(unit)?.hasBin)) return false;
  const uiFiles = unique(ui.map(({ unit }) => unit)).flatMap(codeOf);
  const rootIsUi = ui.some(({ unit }) => unit.folder === "");
  return !rootIsUi && countFiles(uiFiles) < countFiles(code) * 0.15;
}

export function gatherFacts(survey: Survey): Facts {
  const { ctx, files, code, units } = survey;
  const manifests = productManifests(survey);
  const product = { ...survey, units: units.filter(({ isTooling }) => !isTooling) };
  const servers = findServers(product);
  const frameworks = findFrameworkUis(product);
  const ui = frameworks.length > 0 ? frameworks : findPages(product, servers.length > 0);
  const data = files.filter(({ extension }) => notable.has(extension));
  const named = (pattern: RegExp): string[] =>
    data
      .filter(({ name, role }) => role === "source" && pattern.test(name))
      .map(({ path }) => path)
      .sort((a, b) => a.split("/").length - b.split("/").length);
  const hasEntry = ({ path, entry = "" }: Manifest): boolean =>
    /\.[cm]?[jt]s$/.test(entry) && exists(ctx.root, pathIn(parentOf(path), entry));
  const srcFileCount = countFiles(code);
  const [lock] = named(lockfile);
  return {
    isEmpty: files.every(({ name }) => name.startsWith(".")),
    hasManifest: manifests.length > 0,
    hasPackageJson: units.some(packageJsonOf),
    hasBrokenManifest: survey.warnings.length > 0,
    isOnlyBuilt: srcFileCount === 0 && manifests.some(hasEntry),
    srcFileCount,
    historyDays: srcFileCount < GREENFIELD_FILES ? historyDays(ctx) : undefined,
    hasPast: srcFileCount > 0 && srcFileCount < GREENFIELD_FILES && hasPast(survey),
    lockfileAgeDays: lock === undefined ? null : fileAgeDays(ctx, lock),
    languages: languagesIn(code),
    apps: unique(frameworks.map(({ unit }) => unit)),
    ui,
    isViewer: servers.length === 0 && isViewer(survey, ui),
    servers,
    monorepoConfigs: [
      // pnpm keeps its settings in the workspace file of a single package, too.
      ...named(monorepoConfig).filter((path) => units.length > 1 || !path.startsWith("pnpm-")),
      ...manifests.filter(({ workspaces }) => workspaces?.length).map(({ path }) => path),
    ],
    apiContracts: data.filter(isApiContract).map(({ path }) => path),
  };
}
