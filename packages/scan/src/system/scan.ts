import type { Context, Report } from "@peaks/runtime-fs";
import { action, groupBy, nameSome, unique, uniqueBy } from "@peaks/text";
import { type ListOptions, shortener } from "../lists.js";
import { fewWarnings, type Survey, surveyProject } from "../survey.js";
import { type Conventions, findConventions } from "./conventions.js";
import { type FoundToken, findTokens, type Token, type TokenKind, variantFile } from "./tokens.js";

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
  const groups = groupBy(
    tokens.filter(({ source }) => !variantFile.test(source)),
    ({ folder, kind, name }) => `${folder} ${kind} ${meaningOf(name)}`,
  );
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
  return { data, warnings: fewWarnings(survey.warnings), nextActions };
}
