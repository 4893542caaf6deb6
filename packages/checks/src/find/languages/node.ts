import type { Commands } from "../check.js";
import { scriptsBehind } from "../definitions.js";
import { inCi, type Language, type Place, present, rewrites } from "../language.js";
import {
  frozenInstall,
  type Manifest,
  packageManager,
  readManifest,
  scriptsRunBy,
} from "./package-json.js";

const staticKinds = ["typecheck", "lint", "format"] as const;
type StaticKind = (typeof staticKinds)[number];

/** The names that people give to each kind of script. The first pattern that matches a script wins. */
const scriptNames: Record<StaticKind | "test" | "coverage" | "build", RegExp[]> = {
  typecheck: [
    /^type-?check$/,
    /^(check|test|lint)[:-](types?|type-?check|tsc|typescript)$|^(types?|ts|tsc)[:-]check$/,
    /^tsc$/,
  ],
  lint: [/^lint$/, /^lint[:-](check|ci)$|^(check|test)[:-](es)?lint$/, /^eslint$/],
  format: [
    /^(format|fmt|prettier)[:-](check|ci)$|^(check|test|lint)[:-](format|fmt|prettier|formatting)$/,
  ],
  test: [/^test$/, /^(test[:-]unit|unit[:-]tests?|tests|unit)$/, /^test[:-](ci|run|all)$/],
  coverage: [/^(test[:-])?coverage$|^test[:-]cov$/],
  build: [/^build$/, /^compile$/],
};

/** The tools of each kind, as they are called when they only check. */
const tools: Record<StaticKind, RegExp> = {
  typecheck:
    /^((vue-)?tsc|tsgo)\b.* --noEmit\b|^(tsd|tstyche|svelte-check|flow check|astro check)\b/,
  lint: /^(eslint|oxlint|xo|standard|stylelint|next lint|biome (lint|check|ci))( |$)/,
  format:
    /^(prettier|oxfmt)\b.* (--check|-c|-l|--list-different)( |$)|^(dprint check|biome format)\b/,
};

const bare = (command: string): string =>
  command.trim().replace(/^(npx( --no(-install)?)?|bunx|(npm|pnpm|yarn) exec|pnpm|yarn) +/, "");

/** How each package manager runs an installed tool, where that is not by its own name alone. */
const execOf: Record<string, string> = { npm: "npx", bun: "bun run" };

function kindByName(name: string): StaticKind | undefined {
  return staticKinds.find((kind) => scriptNames[kind].some((pattern) => pattern.test(name)));
}

/** The kind of a script that runs nothing but checking tools. */
function kindByTools(body: string): StaticKind | undefined {
  const kinds = body
    .split("&&")
    .map((command) => staticKinds.find((kind) => tools[kind].test(bare(command))));
  return kinds.every(Boolean) ? kinds[0] : undefined;
}

/** The checking scripts that the CI runs, also through a script such as `ci` that does more. */
function scriptsInCi({ ci }: Place, scripts: Manifest["scripts"]): Map<string, StaticKind> {
  const found = new Map<string, StaticKind>();
  const reached = new Set(ci.flatMap((command) => scriptsRunBy(command, scripts)));
  for (const name of reached) {
    const body = scripts[name] ?? "";
    const kind = kindByName(name) ?? kindByTools(body);
    if (name === "test") continue;
    if (kind) found.set(name, kind);
    else for (const inner of scriptsRunBy(body, scripts)) reached.add(inner);
  }
  return found;
}

const coverageFlags = [
  {
    runner: "vitest",
    flags: "--coverage --coverage.reporter=lcovonly",
    needs: /^@vitest\/coverage-/,
  },
  { runner: "jest", flags: "--coverage --coverageReporters=lcovonly", needs: /^jest$/ },
];

/** The flags that make a test script write coverage, if they are sure to reach its runner. */
function coverageOf(script: string, { devDependencies }: Manifest): string | undefined {
  return coverageFlags.find(
    ({ runner, needs }) =>
      new RegExp(`^${runner}( [^&|;]*)?$`).test(script) &&
      !script.includes("--coverage") &&
      Object.keys(devDependencies).some((name) => needs.test(name)),
  )?.flags;
}

function checks(place: Place): Commands {
  const { files } = place;
  const manifest = readManifest(files);
  if (!manifest) return {};
  const { scripts } = manifest;
  const manager = packageManager(files);
  const run = (name: string, flags?: string): string =>
    present(`${manager} run ${name}`, flags && manager === "npm" && "--", flags).join(" ");
  const names = Object.keys(scripts).filter(
    (name) =>
      /^[\w:.@/-]+$/.test(name) && scripts[name] && !/no test specified/.test(scripts[name]),
  );
  const named = (kind: keyof typeof scriptNames): string[] =>
    scriptNames[kind].flatMap((pattern) => names.filter((name) => pattern.test(name)));

  /** The command for a script, unless it changes files. ESLint can be told not to. */
  const checking = (name: string): string[] => {
    if (!rewrites(scriptsBehind(files, run(name)).join("\n"))) return [run(name)];
    return present(/^eslint [^&|;]*$/.test(scripts[name] ?? "") && run(name, "--no-fix"));
  };
  const byCi = [...scriptsInCi(place, scripts)];
  const direct = place.ci.filter((line) => scriptsRunBy(line, scripts).length === 0).map(bare);
  const staticChecks = (kind: StaticKind): string[] => {
    const wanted = [
      ...byCi.flatMap(([name, its]) => (its === kind ? checking(name) : [])),
      ...inCi({ ci: direct }, tools[kind]).map(
        (command) => `${execOf[manager] ?? manager} ${command}`,
      ),
    ];
    if (wanted.length > 0) return wanted;
    const byTools = names.filter(
      (name) =>
        /^(check|format|fmt|prettier|types)$/.test(name) &&
        kindByTools(scripts[name] ?? "") === kind,
    );
    return [...named(kind), ...byTools].flatMap(checking).slice(0, 1);
  };

  const [[test], [coverage], [build]] = [named("test"), named("coverage"), named("build")];
  const flags = test && coverageOf(scripts[test] ?? "", manifest);
  const hasTestFiles = [".", "src", "test", "tests"].some(
    (folder) =>
      manager === "bun" &&
      files.list(folder).some((name) => /[._](test|spec)\.[jt]sx?$/.test(name)),
  );
  return {
    build: present(build && run(build)),
    typecheck: staticChecks("typecheck"),
    lint: staticChecks("lint"),
    format: staticChecks("format"),
    test: present(test ? run(test) : hasTestFiles && "bun test"),
    coverage: present(flags ? run(test, flags) : coverage && run(coverage)),
  };
}

export const node: Language = {
  name: "node",
  manifests: ["package.json"],
  extensions: "js cjs mjs jsx ts cts mts tsx vue svelte".split(" "),
  checks,
  links(files) {
    const manifest = readManifest(files);
    const { dependencies, devDependencies, peerDependencies, optionalDependencies } =
      manifest ?? {};
    const needs = {
      ...dependencies,
      ...devDependencies,
      ...peerDependencies,
      ...optionalDependencies,
    };
    return { names: present(manifest?.name), needs: Object.keys(needs) };
  },
  // A root that is one folder of a workspace has its lockfile further up.
  setup: (files) => frozenInstall(files, files.pathOf(".") === "." ? files.ancestors : [""]),
};
