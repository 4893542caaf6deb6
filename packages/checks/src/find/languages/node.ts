import { present } from "@peaks/text";
import type { Commands } from "../check.js";
import type { Language, Place } from "../language.js";
import { staticChecks } from "./node-static.js";
import { frozenInstall, type Manifest, readManifest, scriptsOf } from "./package-json.js";

/** The names that people give to each kind of script, the likeliest first. */
const scriptNames = {
  test: [/^test$/, /^(test[:-]unit|unit[:-]tests?|tests|unit)$/, /^test[:-](ci|run|all)$/],
  coverage: [/^(test[:-])?coverage$|^test[:-]cov$/],
  build: [/^build$/, /^compile$/],
};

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
  const scripts = scriptsOf(files, manifest);
  const { names, manager, run } = scripts;
  const named = (kind: keyof typeof scriptNames): string[] =>
    scriptNames[kind].flatMap((pattern) => names.filter((name) => pattern.test(name)));

  const [[test], [coverage], [build]] = [named("test"), named("coverage"), named("build")];
  const flags = test && coverageOf(scripts.table[test] ?? "", manifest);
  const hasTestFiles = [".", "src", "test", "tests"].some(
    (folder) =>
      manager === "bun" &&
      files.list(folder).some((name) => /[._](test|spec)\.[jt]sx?$/.test(name)),
  );
  return {
    build: present(build && run(build)),
    ...staticChecks(place, scripts),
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
    const own = readManifest(files);
    const tables = [
      own?.dependencies,
      own?.devDependencies,
      own?.peerDependencies,
      own?.optionalDependencies,
    ];
    return { names: present(own?.name), needs: tables.flatMap((table = {}) => Object.keys(table)) };
  },
  // A root that is one folder of a workspace has its lockfile further up.
  setup: (files) => frozenInstall(files, files.pathOf(".") === "." ? files.ancestors : [""]),
};
