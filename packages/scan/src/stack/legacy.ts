import { isWebCode } from "../files/paths.js";
import { importedPackages, readSource, withoutComments } from "../files/source.js";
import type { Library } from "../libraries/scan.js";
import type { Survey, Unit } from "../survey.js";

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

/** Reads the product's JavaScript once. Gives the signals that fired, and the files it could not read. */
export function findLegacy(
  { ctx, units, code }: Survey,
  apps: readonly Unit[],
  libraries: readonly Library[],
): { legacy: Legacy[]; unread: string[] } {
  const declared = libraries.filter(({ ecosystem }) => ecosystem === "npm");
  const has = (name: string | undefined): boolean => declared.some((it) => it.name === name);
  const isReact = ["react", "preact", "umi", "@umijs/max"].some(has);
  const readsTests = legacySignals.some((row) => row.within === "tests" && has(row.package));
  const counts = new Map<LegacySignal, number>();
  const unread: string[] = [];

  for (const unit of units) {
    const isApp = apps.includes(unit);
    for (const { path, role, extension } of unit.files) {
      const isTest = role === "test";
      if (!(role === "source" || (isTest && readsTests)) || !isWebCode(extension)) continue;
      const text = readSource(ctx.root, path);
      if (text === undefined) unread.push(path);
      if (!text || !anyHint.test(text)) continue;
      const holds = { react: isReact || /["']p?react["']/.test(text), ui: isApp, tests: true };
      const live = withoutComments(text);
      for (const row of legacySignals) {
        const applies = isTest ? row.within === "tests" : !row.within || holds[row.within];
        if (!applies || !row.hint?.test(live)) continue;
        counts.set(row, (counts.get(row) ?? 0) + (row.count?.(live) ?? 0));
      }
    }
  }

  const isVue2 = declared.some(({ name, major }) => /^(?:vue|nuxt)$/.test(name) && major === 2);
  const vueFiles = code.filter(({ extension }) => extension === "vue").length;
  const total = (row: LegacySignal): number => {
    if (row.signal === "vue2") return isVue2 ? vueFiles || 1 : 0;
    return counts.get(row) || Number(has(row.package));
  };
  const legacy = legacySignals
    .filter((row) => total(row) >= (row.threshold ?? 1))
    .map((row) => ({ signal: row.signal, count: total(row) }));
  return { legacy, unread };
}
