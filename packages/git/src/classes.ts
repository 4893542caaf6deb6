import type { FileClasses } from "@peaks/runtime-fs";

export const fileClasses = ["source", "test", "config", "lockfile", "docs"] as const;
export type FileClass = (typeof fileClasses)[number];

// Names are looked up in lists, as compiling large patterns would cost every command milliseconds.

/** A path in lower case, taken apart. `a/b.test.js` has the folder `a`, the stem `b.test` and the extension `js`. */
interface Parts {
  path: string;
  folders: string[];
  name: string;
  stem: string;
  extension: string;
}

function partsOf(typed: string): Parts {
  const path = typed.toLowerCase();
  const folders = path.split("/");
  const name = folders.pop() ?? "";
  const dot = name.lastIndexOf(".");
  const [stem, extension] = dot < 0 ? [name, ""] : [name.slice(0, dot), name.slice(dot + 1)];
  return { path, folders, name, stem, extension };
}

function oneOf(words: string): (word: string | undefined) => boolean {
  const list = ` ${words.replaceAll("\n", " ")} `;
  return (word) => !!word && !word.includes(" ") && list.includes(` ${word} `);
}

const SCRIPTS = "js cjs mjs ts cts mts";
const isScript = oneOf(SCRIPTS);
const isCode = oneOf(`${SCRIPTS} jsx tsx vue svelte html css py go rs java kt rb php cs swift
  c cc cpp h sh sql`);
const isCodeFolder = oneOf("src lib app pkg internal");

/** Data that lies among the code, such as a translation table, is part of the program. */
function liesAmongCode({ folders, extension }: Parts): boolean {
  const isSetting = oneOf("config configs conf confs")(folders.at(-1));
  return folders.some(isCodeFolder) && !(isSetting && oneOf("json yml yaml toml")(extension));
}

const isLockName = oneOf(`package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum
  go.work.sum packages.lock.json package.resolved gradle.lockfile .terraform.lock.hcl`);

function isReadme({ name, stem, extension }: Parts): boolean {
  if (!extension) return /^(readme|changelog|licen[cs]e(-\w+)?|copying|notice|authors)$/.test(name);
  return (
    oneOf("md txt rst")(extension) &&
    /^(readme|changelog|changes|history|contributing|licen[cs]e|copying|notice|authors)([._-][a-z-]{2,6})?$/.test(
      stem,
    )
  );
}

const isDataFolder = oneOf("testdata __fixtures__ __snapshots__");
const isFixtureFolder = oneOf("fixture fixtures");

function isTestData(parts: Parts): boolean {
  const { folders, path } = parts;
  if (folders.some(isDataFolder)) return true;
  if (!folders.some(isFixtureFolder)) return false;
  return /(^|\/)tests?\/fixtures?\//.test(path) || !liesAmongCode(parts);
}

const isManifestName = oneOf(`package.json go.mod go.work cargo.toml pom.xml pyproject.toml setup.py
  setup.cfg cmakelists.txt makefile gnumakefile gemfile pipfile procfile justfile jenkinsfile
  rakefile codeowners`);
const isManifestKind = oneOf("gradle csproj sln gemspec cmake dockerfile");
const isImageRecipe = oneOf("dockerfile containerfile");

function isManifest({ path, name, stem, extension }: Parts): boolean {
  if (isManifestName(name) || isManifestKind(extension) || name.endsWith(".gradle.kts"))
    return true;
  if (isImageRecipe(stem)) return true;
  if (name.startsWith(".")) return /^\.([\w-]+rc\.[cm]?[jt]s|env[\w.-]*|[\w-]+)$/.test(name);
  if (oneOf("txt in")(extension))
    return /(^|\/)(requirements|constraints)([\w.-]*|\/[\w.-]+)\.\w+$/.test(path);
  if (extension === "json" && /^[jt]sconfig[\w.-]*$/.test(stem)) return true;
  return (
    oneOf("yml yaml properties json")(extension) &&
    /^(application|bootstrap|appsettings)[\w.-]*$/.test(stem)
  );
}

const isTestFolder = oneOf("test tests __tests__ __mocks__ e2e cypress androidtest");
const testEndings = ["test", "spec", "cy", "e2e", "e2e-spec"].flatMap((word) =>
  [".", "_"].flatMap((mark) => [mark + word, `${mark}${word}-d`]),
);
const namesClasses = oneOf("java kt scala groovy cs swift php");

function isTest({ path, folders, name, stem, extension }: Parts, typed: string): boolean {
  if (path.includes("src/main/")) return false;
  if (folders.some(isTestFolder) || folders[0] === "spec" || extension === "snap") return true;
  if (extension && (stem.startsWith("test_") || testEndings.some((end) => stem.endsWith(end))))
    return true;
  if (oneOf("conftest.py tests.py tests.rs")(name) || (stem === "test" && isScript(extension)))
    return true;
  if (typed.includes(".Test/") || typed.includes(".Tests/")) return true;
  return namesClasses(extension) && /[a-z\d](Tests?|IT|Spec)\.[a-z]+$/.test(typed);
}

const isProse = oneOf("md mdx markdown rst adoc asciidoc org");
const isDocsFolder = oneOf("doc docs documentation .github");
const isHandout = oneOf("txt pdf png jpg jpeg gif");
const isDrawing = oneOf("webp svg drawio mmd puml");

function isDocumentation({ folders, stem, extension }: Parts): boolean {
  if (folders.length === 0) return stem !== "" && isHandout(extension);
  return folders.some(isDocsFolder) && (isHandout(extension) || isDrawing(extension));
}

const isSettingsKind = oneOf(
  "json jsonc json5 yml yaml toml ini cfg conf properties env tfvars plist",
);

function isSettings({ folders, stem, extension }: Parts): boolean {
  if (isSettingsKind(extension) || oneOf(".husky .ci .circleci .devcontainer")(folders[0]))
    return true;
  return isScript(extension) && (stem.endsWith(".config") || stem.endsWith(".conf"));
}

export function isCodeFile(path: string): boolean {
  return isCode(partsOf(path).extension);
}

export function isAmongCode(path: string): boolean {
  return liesAmongCode(partsOf(path));
}

/** The first rule that matches decides. */
const rules: [FileClass, (parts: Parts, typed: string) => boolean][] = [
  ["lockfile", ({ name, extension }) => isLockName(name) || extension === "lock"],
  ["docs", isReadme],
  ["test", isTestData],
  ["docs", ({ extension }) => isProse(extension)],
  ["config", isManifest],
  ["test", isTest],
  ["docs", isDocumentation],
  ["config", (parts) => isSettings(parts) && !liesAmongCode(parts)],
];

/** A file's class by the built-in patterns. What none claims is source. */
export function fileClassOf(path: string): FileClass {
  const parts = partsOf(path);
  return rules.find(([, matches]) => matches(parts, path))?.[0] ?? "source";
}

/** Gives a test for paths that any of the globs match. A folder matches everything under it. */
export async function globMatcher(globs: readonly string[]): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  const bare = globs.map((glob) => glob.replace(/^\.\//, "").replace(/\/$/, "") || "**");
  return picomatch(
    bare.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}

/** `fileClassOf` with a project's own globs put first. Where several match, the weightiest class wins. */
export async function classifier(overrides: FileClasses): Promise<(path: string) => FileClass> {
  const matchers = await Promise.all(fileClasses.map((name) => globMatcher(overrides[name] ?? [])));
  return (path) => fileClasses.find((_, index) => matchers[index]?.(path)) ?? fileClassOf(path);
}
