import type { Context, Report } from "@peaks/runtime-fs";
import { action, nameSome } from "@peaks/text";
import type { File } from "../files/file.js";
import { isComponent, languageOf, nameOf } from "../files/paths.js";
import { type ListOptions, shortener, tally, unique, uniqueBy } from "../lists.js";
import { fewWarnings, type Survey, surveyProject } from "../survey.js";
import { type FoundToken, findTokens, type Token, type TokenKind } from "./tokens.js";

const styles = {
  PascalCase: /^[A-Z][A-Z\d]*[a-z][A-Za-z\d]*$/,
  camelCase: /^[a-z][a-z\d]*[A-Z][A-Za-z\d]*$/,
  "kebab-case": /^[a-z][a-z\d]*-[a-z\d-]+$/,
  snake_case: /^[a-z][a-z\d]*_[a-z\d_]+$/,
};
const styleRows = Object.entries(styles);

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

type Conventions = ReturnType<typeof findConventions>["conventions"];

function findConventions(survey: Survey) {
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
      /** How the main language's files are named: a style, `mixed`, or `null` if no name tells. */
      fileNaming: prevailing(fileNames) ?? prevailing(componentNames),
      componentNaming: prevailing(componentNames),
      // Each list has the fullest folder first.
      componentFolders: foldersNamed("components", source),
      serviceFolders: foldersNamed("services?|apis?", source),
      hookFolders: foldersNamed("hooks|composables", source),
      testFolders: foldersNamed("tests?|__tests__|specs?|e2e|cypress|[^/]+\\.tests?", tests),
      /** Whether most tests lie beside the code that they test. */
      testsBesideCode: beside.length > tests.length / 2,
    },
    mixed,
  };
}

export interface ExistingSystem {
  visualTokens: Record<TokenKind, Token[]> & { sources: string[] };
  conventions: Conventions;
  inconsistencies: string[];
  /** How many entries each list leaves out. */
  omitted: Record<string, number>;
}

/** `@primary-color`, `--primary-color` and `colorPrimary` are one token under three names. */
function meaningOf(name: string): string {
  const words = name.toLowerCase().replace(/colou?rs?|default$/g, "");
  return words.replace(/[^a-z\d]/g, "");
}

/** Tokens to which one package gives different values. Alternative themes do so on purpose. */
function clashes(tokens: readonly FoundToken[]): string[] {
  const groups = new Map<string, FoundToken[]>();
  for (const token of tokens) {
    if (/dark|compact|contrast|themes\//i.test(token.source)) continue;
    const key = `${token.folder} ${token.kind} ${meaningOf(token.name)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(token);
  }
  return [...groups.values()].flatMap((group) => {
    const perFile = uniqueBy(group, ({ source }) => source);
    const distinct = uniqueBy(perFile, ({ value }) => value.toLowerCase().replace(/ |px$/g, ""));
    const values = distinct.map(({ value, source }) => `${value} in ${source}`);
    return distinct.length > 1 ? `${group[0]?.name} is ${nameSome(values, 3)}.` : [];
  });
}

export function existingSystemOf(survey: Survey, { all }: ListOptions = {}): ExistingSystem {
  const tokens = findTokens(survey);
  const { conventions, mixed } = findConventions(survey);
  const lists = shortener(all);
  const ofKind = (kind: TokenKind, limit: number): Token[] => {
    const found = tokens.filter((token) => token.kind === kind);
    const distinct = uniqueBy(found, ({ name, value }) => `${name} ${value}`);
    return lists
      .cut(kind, distinct, limit)
      .map(({ name, value, source }) => ({ name, value, source }));
  };
  const folders = (key: keyof Conventions & `${string}Folders`): string[] =>
    lists.cut(key, conventions[key], 3);
  return {
    visualTokens: {
      colors: ofKind("colors", 12),
      spacing: ofKind("spacing", 6),
      typography: ofKind("typography", 6),
      radii: ofKind("radii", 4),
      sources: lists.cut("sources", unique(tokens.map(({ source }) => source)), 6),
    },
    conventions: {
      ...conventions,
      componentFolders: folders("componentFolders"),
      serviceFolders: folders("serviceFolders"),
      hookFolders: folders("hookFolders"),
      testFolders: folders("testFolders"),
    },
    inconsistencies: lists.cut("inconsistencies", [...mixed, ...clashes(tokens)], 5),
    omitted: lists.omitted,
  };
}

/** The design tokens and conventions that new code should follow, and where they disagree. */
export function scanExistingSystem(
  ctx: Context,
  options: ListOptions = {},
): Report<ExistingSystem> {
  const survey = surveyProject(ctx);
  const data = existingSystemOf(survey, options);
  const isCut = Object.keys(data.omitted).length > 0;
  const nextActions = isCut ? [action("peaks scan existing-system", "--all")] : [];
  return { data, warnings: fewWarnings(survey.broken), nextActions };
}
