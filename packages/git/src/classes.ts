import type { FileClasses } from "@peaks/runtime-fs";

export const fileClasses = ["source", "test", "config", "lockfile", "docs"] as const;
export type FileClass = (typeof fileClasses)[number];

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join("|"));

const lockfile = anyOf(
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.(work\.)?sum)$/,
  /(^|\/)(packages\.lock\.json|package\.resolved|gradle\.lockfile|\.terraform\.lock\.hcl)$/,
  /\.lock$/,
);

const readme = anyOf(
  /(^|\/)(readme|changelog|changes|history|contributing|licen[cs]e|copying|notice|authors)([._-][a-z-]{2,6})?\.(md|txt|rst)$/,
  /(^|\/)(readme|changelog|licen[cs]e(-\w+)?|copying|notice|authors)$/,
);

const testData = /(^|\/)(testdata|tests?\/fixtures?|__fixtures__|__snapshots__)\//;
const prose = /\.(md|mdx|markdown|rst|adoc|asciidoc|org)$/;

const test = anyOf(
  /(^|\/)(tests?|__tests__|__mocks__|e2e|cypress|androidtest)\//,
  /^spec\//,
  /[._](test|spec|cy|e2e|e2e-spec)(-d)?\.\w+$|\.snap$/,
  /(^|\/)(test_[^/]*\.\w+|conftest\.py|tests\.(py|rs)|test\.[cm]?[jt]s)$/,
);
const testClass = /[a-z\d](Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|swift|php)$|\.Tests?\//;

const manifest = anyOf(
  /(^|\/)(package\.json|[jt]sconfig[\w.-]*\.json|go\.(mod|work)|cargo\.toml|pom\.xml|pyproject\.toml)$/,
  /(^|\/)((requirements|constraints)([\w.-]*|\/[\w.-]+)\.(txt|in)|cmakelists\.txt|setup\.(py|cfg))$/,
  /(^|\/)((docker|container)file(\.\w+)?|(gnu)?makefile|(gem|pip|proc|just|jenkins|rake)file|codeowners)$/,
  /(^|\/)(application|bootstrap|appsettings)[\w.-]*\.(ya?ml|properties|json)$/,
  /\.(gradle(\.kts)?|csproj|sln|gemspec|cmake|dockerfile)$/,
  /(^|\/)(\.[\w-]+rc\.[cm]?[jt]s|\.env[\w.-]*|\.[\w-]+)$/,
);

const documentation = anyOf(
  /(^|\/)(docs?|documentation|\.github)\/.*\.(txt|png|jpe?g|gif|webp|svg|pdf|drawio|mmd|puml)$/,
  /^[^/]+\.(txt|pdf|png|jpe?g|gif)$/,
);

const settings = anyOf(
  /\.(json[c5]?|ya?ml|toml|ini|cfg|conf|properties|env|tfvars|plist)$/,
  /(^|\/)[\w.-]+\.(config|conf)\.[cm]?[jt]s$/,
  /^\.(husky|ci|circleci|devcontainer)\//,
);

const amongCode =
  /(^|\/)(src|lib|app|pkg|internal)\/(?!(.*\/)?(config|conf)s?\/[^/]+\.(json|ya?ml|toml)$)/;

export function isCodeFile(path: string): boolean {
  return /\.([cm]?[jt]sx?|vue|svelte|html|css|py|go|rs|java|kt|rb|php|cs|swift|c|cc|cpp|h|sh|sql)$/i.test(
    path,
  );
}

/** Data that lies among the code, such as a translation table, is part of the program. */
export function isAmongCode(path: string): boolean {
  return amongCode.test(path);
}

/** The first rule that matches decides. Each gets the path in lower case, and as it is typed. */
const rules: [FileClass, (path: string, typed: string) => boolean][] = [
  ["lockfile", (path) => lockfile.test(path)],
  ["docs", (path) => readme.test(path)],
  ["test", (path) => testData.test(path) || (/(^|\/)fixtures?\//.test(path) && !isAmongCode(path))],
  ["docs", (path) => prose.test(path)],
  ["config", (path) => manifest.test(path)],
  [
    "test",
    (path, typed) => !path.includes("src/main/") && (test.test(path) || testClass.test(typed)),
  ],
  ["docs", (path) => documentation.test(path)],
  ["config", (path) => settings.test(path) && !isAmongCode(path)],
];

/** A file's class by the built-in patterns. What none claims is source. */
export function fileClassOf(path: string): FileClass {
  const lower = path.toLowerCase();
  return rules.find(([, matches]) => matches(lower, path))?.[0] ?? "source";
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
