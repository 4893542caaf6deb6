import type { File } from "../files/file.js";
import { isComponent, languageOf } from "../files/languages.js";
import { nameOf } from "../files/paths.js";
import { tally } from "../lists.js";
import type { Survey } from "../survey.js";

const styles = {
  PascalCase: /^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*$/,
  camelCase: /^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/,
  "kebab-case": /^[a-z][a-z\d]*-[a-z\d-]+$/,
  snake_case: /^[a-z][a-z\d]*_[a-z\d_]+$/,
};
const styleRows = Object.entries(styles);

export interface Conventions {
  /** How the main language's files are named: a style, `mixed`, or `null` if no name tells. */
  fileNaming: string | null;
  componentNaming: string | null;
  /** Each list has the fullest folder first. */
  componentFolders: string[];
  serviceFolders: string[];
  hookFolders: string[];
  testFolders: string[];
  /** Whether most tests lie beside the code that they test. */
  testsBesideCode: boolean;
}

/** The styles of these files' names, with counts. One lower-case word fits several, so it has none. */
function namingOf(files: readonly File[]): [style: string, count: number][] {
  return tally(
    files.map(({ name, folder, extension }) => {
      const stem = name.slice(0, name.indexOf("."));
      const word = stem === "index" && isComponent(extension) ? nameOf(folder) : stem;
      return styleRows.find(([, pattern]) => pattern.test(word))?.[0];
    }),
  );
}

const CLEAR_MAJORITY = 0.75;

function prevailing(naming: [string, number][]): string | null {
  const total = naming.reduce((sum, [, count]) => sum + count, 0);
  const [style, count = 0] = naming[0] ?? [];
  return count >= total * CLEAR_MAJORITY ? (style ?? null) : "mixed";
}

/** The outermost folders with one of these names, the fullest first, down to a fifth of its size. */
function foldersNamed(names: string, files: readonly File[]): string[] {
  const pattern = new RegExp(`^(?:[^/]+/)*?(?:${names})(?=/|$)`, "i");
  const folders = tally(files.map((file) => file.folder));
  const ranked = tally(
    folders.map(([folder]) => pattern.exec(folder)?.[0]),
    folders.map(([, count]) => count),
  );
  const most = ranked[0]?.[1] ?? 0;
  return ranked.filter(([, count]) => count * 5 >= most).map(([folder]) => folder);
}

export function findConventions(survey: Survey): { conventions: Conventions; mixed: string[] } {
  const source = survey.code.filter(({ role }) => role === "source");
  const components = source.filter(
    ({ extension, name }) => isComponent(extension) && !/^use[A-Z]/.test(name),
  );
  const others = survey.code.filter(({ extension }) => !isComponent(extension));
  const main = tally(others.map(({ extension }) => languageOf.get(extension)))[0]?.[0];
  const tests = survey.files.filter(
    ({ role, extension }) => role === "test" && languageOf.has(extension),
  );
  const componentNames = namingOf(components);
  const fileNames = namingOf(others.filter(({ extension }) => languageOf.get(extension) === main));
  const sourceFolders = new Set(source.map(({ folder }) => folder));
  const beside = tests.filter(({ folder }) => sourceFolders.has(folder));
  const mixed = Object.entries({ Component: componentNames, [main ?? ""]: fileNames })
    .filter(([, naming]) => prevailing(naming) === "mixed")
    .map(([what, naming]) => {
      const shares = naming.map(([style, count]) => `${count} ${style}`).join(", ");
      return `${what} files are named in several styles: ${shares}.`;
    });
  return {
    conventions: {
      fileNaming: prevailing(fileNames) ?? prevailing(componentNames),
      componentNaming: prevailing(componentNames),
      componentFolders: foldersNamed("components", source),
      serviceFolders: foldersNamed("services?|apis?", source),
      hookFolders: foldersNamed("hooks|composables", source),
      testFolders: foldersNamed("tests?|__tests__|specs?|e2e|cypress|[^/]+\\.tests?", tests),
      testsBesideCode: beside.length > tests.length / 2,
    },
    mixed,
  };
}
