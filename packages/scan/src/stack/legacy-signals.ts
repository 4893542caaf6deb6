import { importedPackages } from "../files/source.js";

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
