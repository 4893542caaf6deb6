import type { File } from "../files/file.js";
import { pathsOf } from "../files/file.js";
import { isWebCode } from "../files/languages.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import type { Ecosystem } from "../manifests/manifest.js";
import type { Unit } from "../survey.js";
import { sourceOf } from "../survey.js";

interface Language {
  has(extension: string): boolean;
  imports(text: string, name: string): boolean;
}

const typeImports = /\bimport type [^"']{0,500}["'][^"'\n]*["']/g;

const languages: Partial<Record<Ecosystem, Language>> = {
  npm: {
    has: isWebCode,
    imports: (text, name) =>
      text.includes(name) &&
      importedPackages(withoutComments(text).replace(typeImports, "")).has(name),
  },
  go: {
    has: (extension) => extension === "go",
    imports: (text, name) => text.includes(`"${name}`),
  },
  pypi: {
    has: (extension) => extension === "py",
    imports: (text, name) => new RegExp(`^[ \\t]*(?:from|import) ${name}`, "im").test(text),
  },
};

/** A framework that a package declares. */
export interface Declaration {
  unit: Unit;
  ecosystem: Ecosystem;
  name: string;
}

const FILES_READ = 60;

/** The files most likely to start a server, the shallowest first. */
export function likelyEntries(files: readonly File[]): File[] {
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

/** The path of a file that imports the framework, among the likely entries and `limit` others. */
export function findImporter(
  root: string,
  { ecosystem, name }: Declaration,
  files: readonly File[],
  limit: number = FILES_READ,
): string | undefined {
  const language = languages[ecosystem];
  const code = files.filter(({ extension }) => language?.has(extension));
  const others = code.slice(0, limit).flatMap(pathsOf);
  return [...likelyEntries(code).map(({ path }) => path), ...others.slice(0, limit)].find((path) =>
    language?.imports(readSource(root, path) ?? "", name),
  );
}

/**
 * Whether mocks, tests or examples import a framework and the source does not. `go.mod` and
 * `requirements.txt` cannot mark such a dependency, and a `package.json` often does not.
 */
export function isOnlyUsedAside(root: string, framework: Declaration): boolean {
  const aside = framework.unit.files.filter(({ role }) => role !== "source");
  return (
    findImporter(root, framework, aside) !== undefined &&
    findImporter(root, framework, sourceOf(framework.unit), Infinity) === undefined
  );
}
