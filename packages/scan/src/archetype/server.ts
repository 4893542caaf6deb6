import type { File } from "../files/file.js";
import { isWebCode, languageOf } from "../files/languages.js";
import { below } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import { npmDependencies, packageJsonOf, type Survey, type Unit } from "../survey.js";
import type { Evidence } from "./evidence.js";
import { isServerFramework, isUiFramework, serverCode, serverPaths } from "./frameworks.js";

/** A server is set up in a file with one of these names, so only those are opened. */
export const entryName: RegExp =
  /^(?:server|serve|main|app|application|index|api|http|web|routes?|router|manage|[aw]sgi|actions|__init__)\.|[sS]erver\.|Controller\./;
const ENTRIES_READ = 60;

/** The files most likely to start a server: by name, then the shallowest. */
function likelyEntries(files: readonly File[]): File[] {
  const rank = ({ path, name }: File): number =>
    path.split("/").length +
    (/^(?:index|__init__)\./.test(name) && !/server|api/.test(path) ? 2 : 0);
  return files
    .filter(({ name }) => entryName.test(name))
    .map((file) => ({ file, rank: rank(file) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, ENTRIES_READ)
    .map(({ file }) => file);
}

function firstImporter(root: string, files: readonly File[], name: string): File | undefined {
  const code = files.filter(({ extension }) => isWebCode(extension));
  const entries = likelyEntries(code);
  return [...entries, ...code.slice(0, ENTRIES_READ)].find(({ path }) => {
    const text = readSource(root, path);
    return text?.includes(name) && importedPackages(withoutComments(text)).has(name);
  });
}

/** Front ends list Express for their mock server, so an npm framework is traced to its user. */
function traceNpmFramework(root: string, unit: Unit, name: string, path: string): Evidence[] {
  const source = unit.files.filter(({ role }) => role === "source");
  const user = firstImporter(root, source, name);
  if (user) return [{ name, path: user.path, unit, firm: true }];
  const others = unit.files.filter(({ role }) => role !== "source" && role !== "test");
  const isMocked =
    others.some((file) => /mock/i.test(below(unit.folder, file.path))) &&
    npmDependencies(unit).some((dependency) => isUiFramework("npm", dependency.name));
  return isMocked || firstImporter(root, others, name) ? [] : [{ name, path, unit, firm: false }];
}

function declaredServers({ ctx, units }: Survey): Evidence[] {
  const ownNames = new Set(units.flatMap((unit) => unit.manifests.map(({ name }) => name)));
  const settled = new Set<string>();
  return units.flatMap((unit) =>
    unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
      dependencies.flatMap(({ name, scope }) => {
        if (scope !== "dependencies" || ownNames.has(name) || settled.has(name)) return [];
        if (!isServerFramework(ecosystem, name)) return [];
        const found =
          ecosystem === "npm"
            ? traceNpmFramework(ctx.root, unit, name, path)
            : [{ name: name.toLowerCase(), path, unit, firm: true }];
        if (found[0]?.firm) settled.add(name);
        return found;
      }),
    ),
  );
}

function routedServers(unit: Unit): Evidence[] {
  const declared = new Set(npmDependencies(unit).map(({ name }) => name));
  const rows = serverPaths.filter(({ needs }) => !needs || declared.has(needs));
  const any = new RegExp(rows.map(({ path }) => path.source).join("|"));
  const routes = unit.files.filter(
    ({ role, path }) => role === "source" && any.test(below(unit.folder, path)),
  );
  return rows.flatMap((row) => {
    const route = routes.find(({ path }) => row.path.test(below(unit.folder, path)));
    return route ? { name: row.name, path: route.path, unit, firm: true } : [];
  });
}

function handWrittenServers({ ctx, units }: Survey): Evidence[] {
  const owners = new Map<File, Unit>();
  for (const unit of units) {
    // An npm library or CLI that opens a port is still a library or a CLI.
    const { hasBin, isImportable } = packageJsonOf(unit) ?? {};
    for (const file of unit.files.filter(
      ({ role, name }) => role === "source" && entryName.test(name),
    )) {
      const exempt = (hasBin || isImportable) && isWebCode(file.extension);
      if (!exempt && languageOf.has(file.extension)) owners.set(file, unit);
    }
  }
  // Each language gets its own share, or a large front end would crowd the server's files out.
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
    return row && unit ? { name: row.name, path: file.path, unit, firm: false } : [];
  });
}

/** What shows that the product has server code. Files are searched only when nothing else does. */
export function findServers(survey: Survey): Evidence[] {
  const found = [...declaredServers(survey), ...survey.units.flatMap(routedServers)];
  return found.length > 0 ? found : handWrittenServers(survey);
}
