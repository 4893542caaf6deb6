import { exists } from "@peaks/runtime-fs";
import { type File, pathsOf } from "../files/file.js";
import { below, isWebCode, languageOf, pathIn } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import type { Dependency, Ecosystem } from "../manifests/manifest.js";
import type { Clue, Survey, Unit } from "../survey.js";
import { findSource, npmDependencies, packageJsonOf, sourceOf } from "../survey.js";
import {
  alsoInClients,
  isServerFramework,
  isUiFramework,
  serverCode,
  serverPaths,
} from "./frameworks.js";

const typeImports = /\bimport type [^"']{0,500}["'][^"'\n]*["']/g;

/** Whether a file with this extension can import a package of this ecosystem. */
function isCodeFor(ecosystem: Ecosystem, extension: string): boolean {
  if (ecosystem === "npm") return isWebCode(extension);
  return ecosystem === "go" ? extension === "go" : ecosystem === "pypi" && extension === "py";
}

function imports(text: string, { ecosystem, name }: Declaration): boolean {
  if (ecosystem === "go") return text.includes(`"${name}`);
  if (ecosystem === "pypi") return new RegExp(`^[ \\t]*(?:from|import) ${name}`, "im").test(text);
  return (
    text.includes(name) &&
    importedPackages(withoutComments(text).replace(typeImports, "")).has(name)
  );
}

/** A framework that a package declares. */
export interface Declaration {
  unit: Unit;
  ecosystem: Ecosystem;
  name: string;
}

const FILES_READ = 60;

/** The files most likely to start a server, the shallowest first. */
function likelyEntries(files: readonly File[]): File[] {
  const rank = ({ path, name }: File): number =>
    path.split("/").length +
    (/^(?:index|__init__)\./.test(name) && !/server|api/.test(path) ? 2 : 0);
  return files
    .filter(({ isEntry }) => isEntry)
    .map((file) => ({ file, rank: rank(file) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, FILES_READ)
    .map(({ file }) => file);
}

/** The hooks through which a bundler's plugin adds to the development server. */
const pluginHook =
  /\b(?:configure(?:Preview)?Server|setupMiddlewares|on(?:Before|After)SetupMiddleware|compiler\.hooks)\b/;
const isNoPlugin = (text: string): boolean => !pluginHook.test(text);

/** The path of a file that imports the framework, among the likely entries and `limit` others. */
function findImporter(
  root: string,
  framework: Declaration,
  files: readonly File[],
  { limit = FILES_READ, counts }: { limit?: number; counts?: (text: string) => boolean } = {},
): string | undefined {
  const code = files.filter(({ extension }) => isCodeFor(framework.ecosystem, extension));
  const others = code.slice(0, limit).flatMap(pathsOf).slice(0, limit);
  return [...likelyEntries(code).map(({ path }) => path), ...others].find((path) => {
    const text = readSource(root, path) ?? "";
    return imports(text, framework) && (counts?.(text) ?? true);
  });
}

/**
 * Whether mocks, tests, examples or a bundler's plugins import a framework, and other source does
 * not. `go.mod` and `requirements.txt` cannot mark such a dependency, and a `package.json` often does not.
 */
export function isOnlyUsedAside(root: string, framework: Declaration): boolean {
  const source = sourceOf(framework.unit);
  const aside = framework.unit.files.filter(({ role }) => role !== "source");
  return (
    [aside, source].some((files) => findImporter(root, framework, files)) &&
    !findImporter(root, framework, source, { limit: Infinity, counts: isNoPlugin })
  );
}

/** Front ends list Express for their mock server, which may be started by a tool and import nothing. */
function isMockedUi(unit: Unit): boolean {
  const isMock = ({ role, path }: File) =>
    role === "aside" && /mock/i.test(below(unit.folder, path));
  const isUi = npmDependencies(unit).some(({ name }) => isUiFramework("npm", name));
  return isUi && unit.files.some(isMock);
}

/** Traces a framework that the manifest at `path` declares to the code that uses it. */
function trace(root: string, framework: Declaration, path: string): Clue[] {
  const { unit, ecosystem } = framework;
  const name = framework.name.toLowerCase();
  const user = findImporter(root, framework, sourceOf(unit), { counts: isNoPlugin });
  if (user) return [{ name, path: user, unit, firm: true }];
  const isNpm = ecosystem === "npm";
  if (isNpm && (alsoInClients.has(name) || isMockedUi(unit))) return [];
  return isOnlyUsedAside(root, framework) ? [] : [{ name, path, unit, firm: !isNpm }];
}

/** A workspace's private package that is bundled may list all that it needs for development only. */
function isBundled(unit: Unit): boolean {
  const isTool = ({ name, scope }: Dependency) =>
    scope === "devDependencies" && !isUiFramework("npm", name);
  return (
    unit.folder !== "" && !!packageJsonOf(unit)?.isPrivate && npmDependencies(unit).every(isTool)
  );
}

function declaredServers({ ctx, units }: Survey): Clue[] {
  const ownNames = new Set(units.flatMap((unit) => unit.manifests.map(({ name }) => name)));
  return units.flatMap((unit) =>
    unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
      dependencies.flatMap(({ name, scope }) => {
        if (ownNames.has(name) || !isServerFramework(ecosystem, name)) return [];
        const clues = (): Clue[] => trace(ctx.root, { unit, ecosystem, name }, path);
        if (scope === "dependencies") return clues();
        return isBundled(unit) ? clues().filter(({ firm }) => firm) : [];
      }),
    ),
  );
}

function routedServers(root: string, unit: Unit): Clue[] {
  const declared = new Set(npmDependencies(unit).map(({ name }) => name));
  const rows = serverPaths.filter(
    ({ needs, beside }) =>
      (!needs || declared.has(needs)) && (!beside || exists(root, pathIn(unit.folder, beside))),
  );
  return rows.flatMap((row) => {
    const route = findSource(unit, ({ path }) => row.path.test(below(unit.folder, path)));
    return route ? { name: row.name, path: route.path, unit, firm: true } : [];
  });
}

function handWrittenServers({ ctx, units }: Survey): Clue[] {
  const owners = new Map<File, Unit>();
  for (const unit of units) {
    // An npm library or CLI that opens a port is still a library or a CLI.
    const { hasBin, isImportable } = packageJsonOf(unit) ?? {};
    for (const file of unit.files.filter(({ role, isEntry }) => role === "source" && isEntry)) {
      const exempt = (hasBin || isImportable) && isWebCode(file.extension);
      if (!exempt && languageOf.has(file.extension)) owners.set(file, unit);
    }
  }
  // Only so many files are read. Web code is counted apart, or a large front end would use them up.
  const files = [...owners.keys()];
  const entries = [true, false].flatMap((web) =>
    likelyEntries(files.filter(({ extension }) => isWebCode(extension) === web)),
  );
  return entries.flatMap((file) => {
    const rows = serverCode.filter(({ extensions }) => extensions.includes(file.extension));
    const text = (rows.length > 0 && readSource(ctx.root, file.path)) || "";
    const live = (): string => (file.extension === "py" ? text : withoutComments(text));
    const row = rows.find(({ hint, code }) => text.includes(hint) && code.test(live()));
    const unit = owners.get(file);
    return row && unit && isNoPlugin(text)
      ? { name: row.name, path: file.path, unit, firm: false }
      : [];
  });
}

/** What shows that the product has server code. Files are searched only when nothing else does. */
export function findServers(survey: Survey): Clue[] {
  const found = [
    ...declaredServers(survey),
    ...survey.units.flatMap((unit) => routedServers(survey.ctx.root, unit)),
  ];
  return found.length > 0 ? found : handWrittenServers(survey);
}
