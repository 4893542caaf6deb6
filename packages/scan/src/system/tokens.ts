import type { File } from "../files/file.js";
import { isStylesheet, nameOf } from "../files/paths.js";
import { readSource, withoutComments } from "../files/source.js";
import { compareText, uniqueBy } from "../lists.js";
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

function readerOf({ path, extension, role }: File): ((code: string) => Definition[]) | undefined {
  if (role !== "source" && role !== "config") return undefined;
  if (isStylesheet(extension)) return variables;
  return /heme|oken|onfig|umirc|Settings/.test(path) && themeFile.test(path)
    ? themeValues
    : undefined;
}

/** Each file's design tokens, those of theme and variable files first. */
export function findTokens({ ctx, units }: Survey): FoundToken[] {
  const rank = (path: string): number =>
    (centralFile.test(nameOf(path)) ? 0 : 100) + path.split("/").length;
  const perFile = units.flatMap(({ files, folder }) =>
    files.flatMap((file) => {
      const read = readerOf(file);
      const text = read && readSource(ctx.root, file.path);
      if (!read || !text) return [];
      // A later definition in the same file is a variant, such as a dark theme.
      const definitions = uniqueBy(read(withoutComments(text)), ([name]) => name);
      const tokens = definitions.flatMap(([name, value]) => {
        const kind = kindOf(name, value);
        return kind ? { name: name.slice(0, 80), value, source: file.path, kind, folder } : [];
      });
      return { path: file.path, rank: rank(file.path), tokens };
    }),
  );
  return perFile
    .sort((a, b) => a.rank - b.rank || compareText(a.path, b.path))
    .flatMap(({ tokens }) => tokens);
}
