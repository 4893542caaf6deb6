import { exists } from "@peaks/runtime-fs";
import type { File } from "../files/file.js";
import { isWebCode, languageOf } from "../files/languages.js";
import { below, pathIn } from "../files/paths.js";
import { readSource, withoutComments } from "../files/source.js";
import type { Evidence, Survey, Unit } from "../survey.js";
import { npmDependencies, packageJsonOf, sourceOf } from "../survey.js";
import {
  alsoInClients,
  isServerFramework,
  isUiFramework,
  serverCode,
  serverPaths,
} from "./frameworks.js";
import type { Declaration } from "./imports.js";
import { findImporter, isOnlyUsedAside, likelyEntries } from "./imports.js";

/** Front ends list Express for their mock server, which may be started by a tool and import nothing. */
function isMockedUi(unit: Unit): boolean {
  return (
    unit.files.some(
      ({ role, path }) => role === "aside" && /mock/i.test(below(unit.folder, path)),
    ) && npmDependencies(unit).some(({ name }) => isUiFramework("npm", name))
  );
}

/** Traces a framework that the manifest at `path` declares to the code that uses it. */
function trace(root: string, framework: Declaration, path: string): Evidence[] {
  const { unit, ecosystem } = framework;
  const name = framework.name.toLowerCase();
  const user = findImporter(root, framework, sourceOf(unit));
  if (user) return [{ name, path: user, unit, firm: true }];
  const isNpm = ecosystem === "npm";
  if (isNpm && (alsoInClients.has(name) || isMockedUi(unit))) return [];
  return isOnlyUsedAside(root, framework) ? [] : [{ name, path, unit, firm: !isNpm }];
}

function declaredServers({ ctx, units }: Survey): Evidence[] {
  const ownNames = new Set(units.flatMap((unit) => unit.manifests.map(({ name }) => name)));
  const settled = new Set<string>();
  return units.flatMap((unit) =>
    unit.manifests.flatMap(({ path, ecosystem, dependencies }) =>
      dependencies.flatMap(({ name, scope }) => {
        if (scope !== "dependencies" || ownNames.has(name) || settled.has(name)) return [];
        if (!isServerFramework(ecosystem, name)) return [];
        const found = trace(ctx.root, { unit, ecosystem, name }, path);
        if (found[0]?.firm) settled.add(name);
        return found;
      }),
    ),
  );
}

function routedServers(root: string, unit: Unit): Evidence[] {
  const declared = new Set(npmDependencies(unit).map(({ name }) => name));
  const rows = serverPaths.filter(
    ({ needs, beside }) =>
      (!needs || declared.has(needs)) && (!beside || exists(root, pathIn(unit.folder, beside))),
  );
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
    return row && unit ? { name: row.name, path: file.path, unit, firm: false } : [];
  });
}

/** What shows that the product has server code. Files are searched only when nothing else does. */
export function findServers(survey: Survey): Evidence[] {
  const found = [
    ...declaredServers(survey),
    ...survey.units.flatMap((unit) => routedServers(survey.ctx.root, unit)),
  ];
  return found.length > 0 ? found : handWrittenServers(survey);
}
