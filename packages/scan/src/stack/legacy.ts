import { isWebCode } from "../files/languages.js";
import { readSource, withoutComments } from "../files/source.js";
import type { Library } from "../libraries/scan.js";
import type { Survey, Unit } from "../survey.js";
import type { LegacySignal } from "./legacy-signals.js";
import { legacySignals } from "./legacy-signals.js";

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
