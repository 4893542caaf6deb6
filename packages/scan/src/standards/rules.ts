import { groupBy } from "@peaks/text";
import { breakingNotes } from "../libraries/majors.js";
import { legacySignals } from "../stack/legacy.js";
import type { Profile } from "../stack/profile.js";
import type { ExistingSystem } from "../system/scan.js";
import { conventionRules } from "../system/text.js";
import { describeItems, describePaths, type Item, projectItems, sectionLines } from "../text.js";

/** Each rule once. In a repository of several projects, it begins with those that it holds for. */
function placed({ scan }: Profile, rules: { path: string; rule: string }[]): Item[] {
  return [...groupBy(rules, ({ rule }) => rule)].map(([rule, places]) => {
    const paths = describePaths(places.map(({ path }) => path));
    return scan.projects.length > 1 ? `In ${paths}: ${rule}` : rule;
  });
}

function stackRules(profile: Profile): Item[] {
  const { conflicts, frontendOnly } = profile.scan;
  const components = profile.parts.flatMap(({ path, stack }) => {
    const { componentLibraries: found, css } = stack;
    const barsTailwind =
      found.some(({ name }) => name === "antd") && !css.some(({ name }) => name === "Tailwind");
    const tailwind = barsTailwind ? ", and no Tailwind: its preflight resets antd's styles" : "";
    const rule = `Take components from ${describeItems(found)}. Add no other component library${tailwind}.`;
    return found.length > 0 ? { path, rule } : [];
  });
  const advice = conflicts.map((it) => ({ path: it.path, rule: `${it.message} ${it.advice}` }));
  return [
    frontendOnly && "There is no server here. Mock an API that does not exist yet.",
    ...placed(profile, [...components, ...advice]),
  ];
}

function legacyRules(profile: Profile): Item[] {
  const fired = legacySignals.filter((row) =>
    profile.scan.legacy.some(({ signal }) => signal === row.signal),
  );
  const rules = profile.parts.flatMap(({ path, legacy }) =>
    fired.flatMap(({ signal, pattern: rule }) =>
      new Map(legacy).has(signal) ? { path, rule } : [],
    ),
  );
  const lead = "Keep these where a module has them, unless the request says otherwise:";
  return rules.length > 0 ? [[lead, ...placed(profile, rules)]] : [];
}

/** The project's rules as Markdown lines. They count no files, so most commits leave them as they are. */
export function draftRules(profile: Profile, system: ExistingSystem): string[] {
  const { projects } = profile.scan;
  const untested = "No test command was found. Name one under `checks` in `.peaks/config.json`.";
  const tokens = describePaths(system.visualTokens.sources.slice(0, 3));
  return [
    "# Project standards",
    "",
    "`peaks standards update --apply` rewrites this block. Put your own rules outside it.",
    ...sectionLines({
      Projects: [...projectItems(projects), !projects.some((it) => it.commands.test) && untested],
      Stack: stackRules(profile),
      Versions: breakingNotes(profile.libraries),
      Conventions: [
        ...conventionRules(system.conventions),
        tokens && `Take colours, spacing and type from the tokens in ${tokens}.`,
      ],
      "Legacy patterns": legacyRules(profile),
    }),
  ];
}
