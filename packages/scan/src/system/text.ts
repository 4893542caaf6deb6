import { describePaths, type Item, labelled, type Sections } from "../text.js";
import type { Conventions, Habit } from "./conventions.js";
import type { ExistingSystem } from "./scan.js";
import { type Token, tokenKinds } from "./tokens.js";

function habitRule(lead: string, { usual, except }: Habit, say: (way: string) => string): string {
  const others = except.map(({ way, paths }) => ` In ${describePaths(paths, 4)}: ${say(way)}.`);
  return `${lead} ${say(usual)}.${others.join("")}`;
}

const style = (way: string) => (way === "mixed" ? "as their neighbours are named" : `in ${way}`);
const places: Record<string, string> = {
  __tests__: "in `__tests__` folders",
  beside: "beside the code",
  mixed: "with the nearest ones",
};
const place = (way: string) => places[way] ?? `in the project's \`${way}\``;

/** The conventions as rules, each with the files and projects that it holds for. */
export function conventionRules(conventions: Conventions): Item[] {
  return [
    ...conventions.naming.map((habit) => habitRule(`Name ${habit.files} files`, habit, style)),
    ...conventions.testPlaces.map((habit) => habitRule(`Put ${habit.files} tests`, habit, place)),
    labelled("Components", describePaths(conventions.componentFolders)),
    labelled("Services and API code", describePaths(conventions.serviceFolders)),
    labelled("Hooks", describePaths(conventions.hookFolders)),
  ];
}

export function systemSections(system: ExistingSystem): Sections {
  const { visualTokens, conventions, inconsistencies, omitted } = system;
  const list = (key: string, items: string[]): Item =>
    labelled(key, items.join(", ") + (omitted[key] ? ` and ${omitted[key]} more` : ""));
  const describe = ({ name, value }: Token): string => `${name}: ${value}`;
  const tokens = tokenKinds.map((kind) => list(kind, visualTokens[kind].map(describe)));
  return {
    "Visual tokens": [...tokens, list("sources", visualTokens.sources)],
    Conventions: conventionRules(conventions),
    Inconsistencies: [
      ...inconsistencies,
      Boolean(omitted.inconsistencies) && `and ${omitted.inconsistencies} more`,
    ],
  };
}
