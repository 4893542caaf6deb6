import { countFiles, type File, namesOf } from "../files/file.js";
import { isWebCode, pathIn } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import type { Library } from "../libraries/scan.js";
import { type Counts, tally } from "../lists.js";
import { npmDependencies, type Survey, type Unit } from "../survey.js";

export interface LegacySignal {
  signal: string;
  /** What a rule calls it. */
  pattern: string;
  /** Text that any file with a match holds. Looking for it is far cheaper than matching. */
  hint?: RegExp;
  /** The matches in one file's code. */
  count?(code: string): number;
  /** A dependency that fires the signal even where no file is seen to use it. */
  package?: string;
  /** Where its matches count: only in React projects, only in UI packages, or in tests as well. */
  within?: "react" | "ui" | "tests";
  threshold?: number;
}

const occurrences =
  (pattern: RegExp) =>
  (code: string): number =>
    code.match(pattern)?.length ?? 0;

/** A signal that counts the files that import a package, or use it as a `global`. */
function library(name: string, global?: RegExp): LegacySignal {
  return {
    signal: name,
    pattern: name,
    package: name,
    hint: new RegExp(global ? `${name}|${global.source}` : name),
    count: (code) => Number(importedPackages(code).has(name) || global?.test(code) === true),
  };
}

const hocImports =
  /(?:\{([^{}]{0,2000})\}|\bimport\s+(\w+))\s*(?:from|=\s*require\s*\()\s*["'](?:(?:react-)?redux|@reduxjs\/toolkit|dva|umi|@umijs\/max|react-router(?:-dom)?|next\/router|recompose)["'/]/g;

/** Calls of `withRouter`, `connect` and `compose`, under whatever name they were imported. */
function hocCalls(code: string): number {
  const names = Array.from(code.matchAll(hocImports), ([, named, only]) => named ?? only ?? "")
    .flatMap((list) => list.split(","))
    .map((binding) => binding.trim().split(/\s+as\s+|\s*:\s*/))
    .filter(([imported = ""]) => /^(?:withRouter|connect|compose)$/.test(imported))
    .map((binding) => binding.at(-1) ?? "");
  const calls = code.matchAll(/(?<![\w.$])(?:@(\w+)|(\w+)(?:<[^()\n]{0,200}>)?\s*\()/g);
  return [...calls].filter(([, decorator, callee]) => names.includes(decorator ?? callee ?? ""))
    .length;
}

export const legacySignals: LegacySignal[] = [
  {
    signal: "class-components",
    pattern: "class components",
    within: "react",
    hint: /extends\s+(?:React\.)?(?:Pure)?Component\b/,
    count: occurrences(
      /\bclass\b[^{};]{0,200}?\bextends\s+(?:React\.)?(?:Pure)?Component(?![\w$.(])/g,
    ),
  },
  library("moment"),
  { ...library("enzyme"), within: "tests" },
  library("redux-saga"),
  library("redux-thunk"),
  {
    signal: "hoc-heavy",
    pattern: "higher-order components (connect, withRouter, compose)",
    within: "ui",
    hint: /withRouter|connect\b|compose\b/,
    count: hocCalls,
    threshold: 5,
  },
  {
    signal: "legacy-lifecycle",
    pattern: "componentWillMount and its kin",
    hint: /componentWill[MRU]/,
    count: occurrences(/\b(?:UNSAFE_)?componentWill(?:Mount|ReceiveProps|Update)\s*[(=:]/g),
  },
  { ...library("jquery", /\bjQuery[(.]|\$\(document\)\.ready|\$\.ajax\(/), pattern: "jQuery" },
  { ...library("backbone", /\bBackbone\.(?:View|Model|Router)\b/), pattern: "Backbone" },
  { signal: "vue2", pattern: "Vue 2" },
  {
    signal: "inline-styles",
    pattern: "inline styles",
    hint: /style=\{\{/,
    count: occurrences(/(?<![\w-])style=\{\{/g),
    threshold: 50,
  },
];

export interface Legacy {
  signal: string;
  count: number;
}

const anyHint = new RegExp(legacySignals.flatMap(({ hint }) => hint?.source ?? []).join("|"));

/** Counts the signals package by package, in all of the JavaScript or in `limit` files that are evenly spread. */
export function legacyCounter({ ctx, units }: Survey, limit: number = Infinity) {
  const declared = new Set(units.flatMap(npmDependencies).map(({ name }) => name));
  const isReact = ["react", "preact", "umi", "@umijs/max"].some((name) => declared.has(name));
  const readsTests = legacySignals.some(
    (row) => row.within === "tests" && declared.has(row.signal),
  );
  const isRead = ({ role, extension }: File): boolean =>
    (role === "source" || (role === "test" && readsTests)) && isWebCode(extension);
  const total = countFiles(units.flatMap(({ files }) => files.filter(isRead)));
  const step = Math.max(1, Math.ceil(total / limit));
  const unread: string[] = [];
  let seen = 0;

  const countsIn = (path: string, isTest: boolean, isApp: boolean): Counts => {
    const text = readSource(ctx.root, path);
    if (text === undefined) unread.push(path);
    if (!text || !anyHint.test(text)) return [];
    const holds = { react: isReact || /["']p?react["']/.test(text), ui: isApp, tests: true };
    const live = withoutComments(text);
    return legacySignals.map(({ signal, within, hint, count }) => {
      const applies = isTest ? within === "tests" : !within || holds[within];
      return [signal, (applies && hint?.test(live) && count?.(live)) || 0];
    });
  };
  const count = ({ files }: Unit, isApp: boolean, libraries: readonly Library[]): Counts => {
    const found: Counts = [];
    for (const file of files.filter(isRead))
      for (const name of namesOf(file))
        if (seen++ % step === 0)
          found.push(...countsIn(pathIn(file.folder, name), file.role === "test", isApp));
    const isVue2 = libraries.some(({ name, major }) => /^(?:vue|nuxt)$/.test(name) && major === 2);
    const vueFiles = files.filter(
      ({ role, extension }) => role === "source" && extension === "vue",
    );
    if (isVue2) found.push(["vue2", countFiles(vueFiles) || 1]);
    // A library that is declared is in use, even where no file shows it.
    const counts = new Map(tally(found));
    for (const { name, ecosystem, scope } of libraries) {
      const row = legacySignals.find((each) => each.package === name && ecosystem === "npm");
      const isUsed = isApp || scope !== "devDependencies" || row?.within === "tests";
      if (row && isUsed) counts.set(name, counts.get(name) ?? 1);
    }
    return [...counts];
  };
  return { count, unread, sample: step > 1 ? `${Math.ceil(total / step)} of ${total}` : undefined };
}

/** The signals that fire on these counts. */
export function firedSignals(counts: Counts): Legacy[] {
  const totals = new Map(tally(counts));
  return legacySignals.flatMap(({ signal, threshold = 1 }) => {
    const count = totals.get(signal) ?? 0;
    return count >= threshold ? { signal, count } : [];
  });
}
