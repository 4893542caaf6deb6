import { groupBy } from "@peaks/text";
import { countFiles, type File, namesOf } from "../files/file.js";
import { below, isComponent, languageOf, nameOf, pathIn } from "../files/paths.js";
import { type Counts, leading, tally, totalOf } from "../lists.js";
import { codeOf, type Survey, type Unit } from "../survey.js";

/** Each matches the start of a line, up to the first dot. One lower-case word fits none. */
const styles = Object.entries({
  PascalCase: /^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*\./gm,
  // React fixes how a hook is named, whatever the project does.
  camelCase: /^(?!use[A-Z].*sx$)[a-z][a-z\d]*[A-Z][A-Za-z\d]*\./gm,
  "kebab-case": /^[a-z][a-z\d]*-[a-z\d-]+\./gm,
  snake_case: /^[a-z][a-z\d]*_[a-z\d_]+\./gm,
});

function namingOf(files: readonly File[]): Counts {
  const names = files.map((file) => {
    const isIndex = file.name.startsWith("index.") && isComponent(file.extension);
    return isIndex ? `${nameOf(file.folder)}.` : namesOf(file).join("\n");
  });
  const lines = names.join("\n");
  return tally(styles.map(([style, pattern]) => [style, lines.match(pattern)?.length ?? 0]));
}

const outermost = (names: string) => new RegExp(`^(?:[^/]+/)*?(?:${names})(?=/|$)`, "i");
const testFolder = outermost("tests?|__tests__|specs?|e2e|cypress|[^/]+\\.tests?");

const testsOf = ({ files }: Unit): File[] =>
  files.filter(({ role, extension }) => role === "test" && languageOf.has(extension));

/** Where tests lie: `beside` the code, or in a folder as seen from their project. */
function placesOf(tests: readonly File[], unit: Unit): Counts {
  const sourceFolders = new Set(codeOf(unit).map(({ folder }) => folder));
  const placeOf = (folder: string): string | undefined =>
    sourceFolders.has(folder)
      ? "beside"
      : testFolder.exec(below(unit.folder, folder))?.[0].replace(/.*\/(?=__tests__)/, "");
  return tally(tests.map(({ folder, folded }) => [placeOf(folder), 1 + folded.length]));
}

/** What one project does with one kind of file: a language, or `component`. */
interface Practice {
  files: string;
  path: string;
  counts: Counts;
  /** The way of three quarters of the files, or `mixed`. */
  way: string;
}

function practicesOf(unit: Unit, all: File[], countsIn: typeof placesOf): Practice[] {
  const kindOf = ({ extension, role }: File): string =>
    isComponent(extension) && role === "source" ? "component" : (languageOf.get(extension) ?? "");
  return [...groupBy(all, kindOf)].flatMap(([files, group]) => {
    const counts = countsIn(group, unit);
    const [way, most = 0] = counts[0] ?? [];
    const path = unit.folder || ".";
    return way ? { files, path, counts, way: most >= totalOf(counts) * 0.75 ? way : "mixed" } : [];
  });
}

/** How one kind of file is named or placed, and the projects that do it in another way. */
export interface Habit {
  files: string;
  usual: string;
  except: { way: string; paths: string[] }[];
}

/** Fewer files than this make no exception to the rest of the repository. */
const TELLING = 3;

function habitsOf(practices: readonly Practice[]): Habit[] {
  const kinds = tally(practices.map(({ files, counts }) => [files, totalOf(counts)]));
  // A few scripts in another language set no rule for it.
  return leading(kinds, 0.05).map((files) => {
    const own = practices.filter((each) => each.files === files);
    const [usual = "mixed"] = tally(own.map(({ way, counts }) => [way, totalOf(counts)]))[0] ?? [];
    const others = own.filter(({ way, counts }) => way !== usual && totalOf(counts) >= TELLING);
    const except = [...groupBy(others, ({ way }) => way)].map(([way, rows]) => ({
      way,
      paths: rows.map(({ path }) => path),
    }));
    return { files, usual, except };
  });
}

/** The projects' outermost folders of some name, the fullest first, down to a fifth of its size. */
function foldersNamed(pattern: RegExp, units: readonly Unit[], filesOf = codeOf): string[] {
  const sizes = units.flatMap((unit) =>
    filesOf(unit).flatMap((file): Counts => {
      const inner = pattern.exec(below(unit.folder, file.folder))?.[0];
      return inner ? [[pathIn(unit.folder, inner), countFiles([file])]] : [];
    }),
  );
  return leading(tally(sizes), 0.2);
}

export interface Conventions {
  /** How the main language's files are named: a style, `mixed`, or `null` if no name tells. */
  fileNaming: string | null;
  componentNaming: string | null;
  naming: Habit[];
  testPlaces: Habit[];
  componentFolders: string[];
  serviceFolders: string[];
  hookFolders: string[];
  testFolders: string[];
  testsBesideCode: boolean;
}

/** The conventions, and a sentence on each kind of file that a project names in several styles. */
export function findConventions({ units }: Survey): { conventions: Conventions; mixed: string[] } {
  const names = units.flatMap((unit) => practicesOf(unit, codeOf(unit), namingOf));
  const naming = habitsOf(names);
  const testPlaces = habitsOf(units.flatMap((unit) => practicesOf(unit, testsOf(unit), placesOf)));
  const componentNaming = naming.find(({ files }) => files === "component")?.usual ?? null;
  const conventions = {
    fileNaming: naming.find(({ files }) => files !== "component")?.usual ?? componentNaming,
    componentNaming,
    naming,
    testPlaces,
    componentFolders: foldersNamed(outermost("components"), units),
    serviceFolders: foldersNamed(outermost("services?|apis?"), units),
    hookFolders: foldersNamed(outermost("hooks|composables"), units),
    testFolders: foldersNamed(testFolder, units, testsOf),
    testsBesideCode: testPlaces[0]?.usual === "beside",
  };
  const mixed = names.flatMap(({ files, path, way, counts }) => {
    if (way !== "mixed" || totalOf(counts) < TELLING) return [];
    const shares = counts.map(([style, count]) => `${count} ${style}`).join(", ");
    return `The ${files} files${path === "." ? "" : ` of ${path}`} are named in several styles: ${shares}.`;
  });
  return { conventions, mixed };
}
