import { count, nameSome, present } from "@peaks/text";
import { gatherFacts } from "../archetype/facts.js";
import { type ArchetypeScan, archetypeOf, doubts } from "../archetype/scan.js";
import { pathsOf } from "../files/file.js";
import { isStylesheet } from "../files/paths.js";
import { readSource, withoutComments } from "../files/source.js";
import { type Library, librariesOf, mergeLibraries } from "../libraries/scan.js";
import { versionResolver } from "../libraries/versions.js";
import type { Counts, ListOptions } from "../lists.js";
import { mapProjects, type ProjectSummary } from "../projects/map.js";
import { fewWarnings, productManifests, type Survey, sourceOf, type Unit } from "../survey.js";
import { mergeStacks, type Stack, stackFinder } from "./detect.js";
import { firedSignals, type Legacy, legacyCounter } from "./legacy.js";
import { familiesOf, tailwind, tools } from "./tools.js";

export interface Conflict {
  kind: "tailwind-preflight" | "two-css-in-js" | "two-component-libraries";
  /** The package's folder. */
  path: string;
  message: string;
  advice: string;
}

/** Whether Tailwind's reset is on: its config allows it, and no stylesheet loads Tailwind without it. */
function hasPreflight(root: string, unit: Unit, config: string | undefined): boolean {
  const read = (path: string): string => withoutComments(readSource(root, path) ?? "");
  if (config && /\bpreflight["']?\s*:\s*false/.test(read(config))) return false;
  const loads = sourceOf(unit)
    .filter(({ extension }) => isStylesheet(extension))
    .flatMap(pathsOf)
    .flatMap((path) => read(path).match(/@tailwind +\w+|["']tailwindcss[\w/.]*/g) ?? []);
  return loads.length === 0 || loads.some((load) => /base|preflight|tailwindcss$/.test(load));
}

/** The libraries in one package that work against each other. */
function conflictsIn(root: string, unit: Unit, { componentLibraries, css }: Stack): Conflict[] {
  const path = unit.folder || ".";
  const families = familiesOf(componentLibraries.map(({ name }) => name));
  const cssInJs = css
    .map(({ name }) => name)
    .filter((name) => tools.css.some((tool) => tool.name === name && tool.isCssInJs));
  const utility = css.find(({ name }) => name === tailwind.name);
  const conflicts: Conflict[] = [];
  const add = (kind: Conflict["kind"], message: string, advice: string) =>
    conflicts.push({ kind, path, message, advice });
  if (utility && families.includes("antd") && hasPreflight(root, unit, utility.config)) {
    const advice = "Turn preflight off, and use Tailwind for layout only.";
    add("tailwind-preflight", "Tailwind's preflight resets styles that antd relies on.", advice);
  }
  if (cssInJs.length > 1) {
    const advice = "Use the one that the module already uses, and never both in one component.";
    add("two-css-in-js", `Two CSS-in-JS systems are in use: ${cssInJs.join(" and ")}.`, advice);
  }
  if (families.length > 1) {
    const message = `One app has several component libraries: ${families.join(" and ")}.`;
    const advice = "Use the one that the page already uses, and never both on one page.";
    add("two-component-libraries", message, advice);
  }
  return conflicts;
}

export interface ProjectScan extends ArchetypeScan, Stack {
  projects: ProjectSummary[];
  mixedBuild: boolean;
  conflicts: Conflict[];
  legacy: Legacy[];
}

/** What was found in one package of the product. */
export interface Part {
  unit: Unit;
  path: string;
  hasUi: boolean;
  hasServer: boolean;
  stack: Stack;
  libraries: Library[];
  legacy: Counts;
}

/** A project's scan with no list cut, and what it was made from. */
export interface Profile {
  scan: ProjectScan;
  parts: Part[];
  libraries: Library[];
  /** How many of how many files were searched for legacy patterns, if that is not all. */
  sample?: string;
  warnings: string[];
}

/** `limit` is the most source files to search for legacy patterns. */
export async function profileOf(
  survey: Survey,
  options: ListOptions & { limit?: number } = {},
): Promise<Profile> {
  const { root } = survey.ctx;
  const facts = gatherFacts(survey);
  const archetype = archetypeOf(survey.ctx, facts, options);
  const resolve = await versionResolver(root, productManifests(survey), survey.warnings);
  const stackOf = stackFinder(survey, facts.apps, resolve);
  const { count: countLegacy, unread, sample } = legacyCounter(survey, options.limit);
  const parts = survey.units.map((unit): Part => {
    const libraries = librariesOf(unit.manifests, resolve);
    return {
      unit,
      path: unit.folder || ".",
      hasUi: facts.ui.some((clue) => clue.unit === unit),
      hasServer: facts.servers.some((clue) => clue.unit === unit),
      stack: stackOf(unit),
      libraries,
      legacy: countLegacy(unit, facts.apps.includes(unit), libraries),
    };
  });
  const stacks = parts.map(({ stack }) => stack);
  const scan = {
    ...archetype,
    projects: await mapProjects(survey, parts),
    ...mergeStacks(survey, stacks),
    conflicts: parts.flatMap(({ unit, stack }) => conflictsIn(root, unit, stack)),
    legacy: firedSignals(parts.flatMap(({ legacy }) => legacy)),
  };
  const skipped = `The counts leave out ${count(unread.length, "file")} that could not be read or passed 5 MB: ${nameSome(unread, 3)}.`;
  const warnings = present(
    ...fewWarnings(survey.warnings),
    unread.length > 0 && skipped,
    ...doubts(archetype),
  );
  const libraries = mergeLibraries(parts.flatMap((part) => part.libraries));
  return { scan, parts, libraries, sample, warnings };
}
