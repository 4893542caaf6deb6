import { sortBy, uniqueBy } from "@peaks/text";
import { type File, namesOf } from "../files/file.js";
import { extensionOf, isStylesheet, nameOf, pathIn } from "../files/paths.js";
import { readSource, withoutComments } from "../files/source.js";
import type { Survey } from "../survey.js";

export const tokenKinds = ["colors", "spacing", "typography", "radii"] as const;
export type TokenKind = (typeof tokenKinds)[number];

export interface Token {
  name: string;
  value: string;
  /** The file that defines it. */
  source: string;
}

export interface FoundToken extends Token {
  kind: TokenKind;
  /** The folder of the package that it belongs to. */
  folder: string;
}

type Definition = [name: string, value: string];

/** Less, Sass and CSS variables. */
function variables(code: string): Definition[] {
  const definitions = code.matchAll(/(?<![\w-])((?:--|[@$])[\w-]+)[ \t]*:\s*([^;{}\n]{1,200})/g);
  return Array.from(definitions, ([, name = "", value = ""]) => [
    name,
    value.replace(/!(?:default|important|global)/, "").trim(),
  ]);
}

/** The literal values in a file's object literals, each named by its key and the key above. */
function themeValues(code: string): Definition[] {
  const marks =
    /(?<![\w@$.-])["']?([\w@$.-]+)["']?\s*[:=]\s*(?:(\{)|(?:\[\s*)?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([\d.]+)))|[{}]/g;
  const parents: (string | undefined)[] = [];
  const found: Definition[] = [];
  for (const [mark, key, opens, double, single, number] of code.matchAll(marks)) {
    if (mark === "}") parents.pop();
    else if (mark === "{" || opens) parents.push(key);
    else {
      const path = [...parents.slice(-2), key].filter((part) => part && !wrappers.test(part));
      found.push([path.join("."), double ?? single ?? number ?? ""]);
    }
  }
  return found;
}

const wrappers =
  /^(?:exports|module\.exports|config|\w*[tT]heme|tokens?|extend|modifyVars|lessOptions|antd)$/;

const colour =
  /^(?:#[\da-f]{3,8}|(?:rgb|hsl|oklch|oklab|lab|lch|hwb)a?\(.*\)|[\d.]+ [\d.]+% [\d.]+%)$/i;
const length = /^-?[\d.]+(?:px|r?em|%)?(?: |$)|^(?:calc|clamp)\(/;

/** What a token is for, if it is about design at all. */
function kindOf(name: string, value: string): TokenKind | undefined {
  const isNamedColour =
    /colou?r/i.test(name) && /^[a-z]+$/.test(value) && !/scheme|mode/i.test(name);
  if (colour.test(value) || isNamedColour) return "colors";
  if (/radi(?:us|i)|rounded/i.test(name) && length.test(value)) return "radii";
  const isAboutType =
    /font|line-?height|letter-?spacing|leading|typography|^--text-/i.test(name) &&
    !/path|url|display$/i.test(name);
  if (isAboutType && !/^(?:[@$(]|var\()|[(,]$/.test(value)) return "typography";
  const isAboutSpace = /spac(?:e|ing)|gap|gutter|padding|margin/i.test(name);
  return isAboutSpace && length.test(value) ? "spacing" : undefined;
}

const themeFile =
  /(?:^|\/)(?:(?:tailwind|uno|craco|vue|vite|theme)\.config|\.umirc|config-overrides|config\/config|defaultSettings|(?:\w+[-.]?)?[tT]heme|(?:design-?)?[tT]okens|themes?\/[\w.-]+)\.(?:[cm]?[jt]sx?|json)$/;
const centralFile = /variable|\b_?vars?\b|theme|token|global|tailwind|umirc|config/i;
const centralModule = /^_?(?:variables?|vars?|theme|tokens?|colou?rs)\./i;
const themeHint = /heme|oken|onfig|umirc|Settings/;
/** Another look for the same product, which differs from the main one on purpose. */
export const variantFile: RegExp = /dark|compact|contrast|themes\//i;

/** The files that may define tokens. The variables of a CSS module are one component's own. */
function tokenFiles(file: File): string[] {
  if (file.role !== "source" && file.role !== "config") return [];
  const names = namesOf(file);
  const pathOf = (name: string): string => pathIn(file.folder, name);
  if (isStylesheet(file.extension))
    return names
      .filter((name) => !name.includes(".module.") || centralModule.test(name))
      .map(pathOf);
  const isLikely = themeHint.test(file.folder) || themeHint.test(names.join());
  return isLikely ? names.map(pathOf).filter((path) => themeFile.test(path)) : [];
}

/** Each file's design tokens: theme and variable files first, and of those the fullest. */
export function findTokens({ ctx, units }: Survey): FoundToken[] {
  const perFile = units.flatMap(({ files, folder }) =>
    files.flatMap(tokenFiles).map((source) => {
      const read = isStylesheet(extensionOf(source)) ? variables : themeValues;
      const code = withoutComments(readSource(ctx.root, source) ?? "");
      // A later definition in the same file is a variant, such as a dark theme.
      const tokens = uniqueBy(read(code), ([name]) => name).flatMap(([name, value]) => {
        const kind = kindOf(name, value);
        return kind ? { name: name.slice(0, 80), value, source, kind, folder } : [];
      });
      const isCentral = centralFile.test(nameOf(source)) && !variantFile.test(source);
      return { source, isCentral, tokens };
    }),
  );
  const ranked = sortBy(
    perFile,
    (it) => !it.isCentral,
    (it) => -it.tokens.length,
    (it) => it.source,
  );
  return ranked.flatMap(({ tokens }) => tokens);
}
