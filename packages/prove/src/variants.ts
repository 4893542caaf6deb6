import { posix } from "node:path";
import * as v from "valibot";
import { splitRust } from "./source/rust.js";

// A change has two sides, its program and its tests. A variant of the code has each either old or new.

export type Age = "old" | "new";

export interface Variant {
  program: Age;
  tests: Age;
}

/** A changed file with its text before and after. A text is absent where there is no file. */
export interface Edited {
  path: string;
  class: string;
  old?: Buffer;
  new?: Buffer;
}

const runnerConfig =
  /^((vitest|vite|jest|ava|playwright)\.(config|workspace|setup)\.\w+|\.mocharc.*|\.taprc|\.?pytest\.(ini|toml)|bunfig\.toml)$/;

const packageKeys = ["jest", "mocha", "vitest", "ava", "tap"];

/** The part of each manifest that steers its runner. */
const runnerParts: [name: RegExp, part: RegExp][] = [
  [/^(pyproject\.toml|setup\.cfg|tox\.ini)$/, /^\[(tool[.:])?pytest[\s\S]*?(?=^\[|(?![\s\S]))/gm],
  [
    /^Cargo\.toml$/,
    /^(\[\[test\]\]|(auto|doc)?tests? *=|harness *=|required-features|members|exclude).*/gm,
  ],
  [/^pom\.xml$/, /<(excludes?|includes?|skip\w*|\w*[gG]roups)>[^<]*|<module>[^<]*/g],
  [/\.gradle(\.kts)?$/, /^.*\b(exclude\w*|include\w*|enabled|onlyIf)\b.*/gm],
];

const Package = v.fallback(
  v.pipe(v.string(), v.trim(), v.parseJson(), v.record(v.string(), v.unknown())),
  {},
);
const packageOf = (text?: Buffer): Record<string, unknown> => v.parse(Package, text?.toString());

const Scripts = v.fallback(v.record(v.string(), v.string()), {});

/** The scripts that run tests. npm's placeholder runs none. */
function testScripts(text?: Buffer): Record<string, string> {
  const scripts = Object.entries(v.parse(Scripts, packageOf(text).scripts));
  return Object.fromEntries(
    scripts.filter(
      ([name, body]) => /^(test|unit)/.test(name) && !body.includes("no test specified"),
    ),
  );
}

/** Whether a change alters which tests run, or how. */
export function steersRunner({ path, ...texts }: Edited): boolean {
  const name = posix.basename(path);
  if (name === "conftest.py")
    return /collect_ignore|pytest_(collection|ignore)/.test(String(texts.new));
  const pattern = runnerParts.find(([names]) => names.test(name))?.[1];
  const [old, fresh] = [texts.old, texts.new].map((text) =>
    name === "package.json" ? testScripts(text) : {},
  );
  if (Object.entries(old ?? {}).some(([script, body]) => fresh?.[script] !== body)) return true;
  const partOf = (text?: Buffer): string =>
    JSON.stringify(
      name === "package.json"
        ? packageKeys.map((key) => packageOf(text)[key])
        : (pattern && text?.toString().match(pattern)) || [],
    );
  return runnerConfig.test(name) || partOf(texts.old) !== partOf(texts.new);
}

const rustPart = (text: Buffer | undefined, part: "program" | "tests"): string =>
  splitRust(text?.toString() ?? "")[part].trim();
const isRustSource = (file: Edited): boolean =>
  file.class === "source" && file.path.endsWith(".rs");

export function changesTests(file: Edited): boolean {
  if (isRustSource(file)) return rustPart(file.old, "tests") !== rustPart(file.new, "tests");
  return file.class === "test" || steersRunner(file);
}

export function changesProgram(file: Edited): boolean {
  if (isRustSource(file)) return rustPart(file.old, "program") !== rustPart(file.new, "program");
  return (
    file.class !== "test" &&
    file.class !== "lockfile" &&
    !runnerConfig.test(posix.basename(file.path))
  );
}

/** A `package.json` has its test scripts and its runner's keys with the tests. A base without such a script uses the change's. */
function packageIn(file: Edited, { program, tests }: Variant): Buffer | undefined {
  const base = file[program] ?? file.new;
  if (!base || (program === "new" && !steersRunner(file))) return base;
  const runner = Object.fromEntries(packageKeys.map((key) => [key, packageOf(file[tests])[key]]));
  const scripts = {
    ...v.parse(Scripts, packageOf(file.new ?? file.old).scripts),
    ...testScripts(file[tests]),
  };
  return Buffer.from(`${JSON.stringify({ ...packageOf(base), ...runner, scripts }, null, 2)}\n`);
}

/**
 * A changed file's content in a variant. `hasSource` says that the change has source, so that a compiled
 * language's manifest is not the change itself, and new tests may need what it adds.
 */
export function contentIn(file: Edited, variant: Variant, hasSource: boolean): Buffer | undefined {
  const { program, tests } = variant;
  const name = posix.basename(file.path);
  if (name === "package.json" && file.class !== "test") return packageIn(file, variant);
  if (isRustSource(file) && program !== tests) {
    const own = file[program];
    const items = rustPart(file[tests], "tests");
    // A file of nothing but tests comes and goes with them.
    if (!own) return rustPart(file[tests], "program") === "" ? file[tests] : undefined;
    return Buffer.from(`${splitRust(own.toString()).program}\n${items}\n`);
  }
  if (changesTests(file)) return file[tests];
  const isManifest = /^(go\.(mod|sum)|Cargo\.(toml|lock)|pom\.xml)$|\.gradle(\.kts)?$/.test(name);
  const isKept =
    program === "old" && tests === "new" && (isManifest ? hasSource : file.class === "lockfile");
  return isKept ? file.new : file[program];
}
