import { count, nameSome } from "@peaks/text";
import { type ArchetypeScan, archetypeOf, doubts } from "../archetype/scan.js";
import { findFrameworkUis } from "../archetype/ui.js";
import { isStylesheet } from "../files/paths.js";
import { readSource, withoutComments } from "../files/source.js";
import { type Library, librariesOf } from "../libraries/scan.js";
import { Versions } from "../libraries/versions.js";
import { type ListOptions, unique } from "../lists.js";
import { fewWarnings, productManifests, type Survey, sourceOf } from "../survey.js";
import { mergeStacks, type Stack, type UnitStack, unitStacks } from "./detect.js";
import { findLegacy, type Legacy } from "./legacy.js";
import { familiesOf, tailwind } from "./tools.js";

export interface Conflict {
  kind: "tailwind-preflight" | "two-css-in-js" | "two-component-libraries";
  /** The package's folder. */
  path: string;
  message: string;
  advice: string;
}

/** Whether Tailwind's reset is on: its config allows it, and no stylesheet loads Tailwind without it. */
function hasPreflight(root: string, stack: UnitStack, config: string | undefined): boolean {
  const read = (path: string): string => withoutComments(readSource(root, path) ?? "");
  if (config && /\bpreflight["']?\s*:\s*false/.test(read(config))) return false;
  const loads = sourceOf(stack.unit)
    .filter(({ extension }) => isStylesheet(extension))
    .flatMap(({ path }) => read(path).match(/@tailwind +\w+|["']tailwindcss[\w/.]*/g) ?? []);
  return loads.length === 0 || loads.some((load) => /base|preflight|tailwindcss$/.test(load));
}

/** The libraries in one package that work against each other. */
function conflictsIn(root: string, stack: UnitStack): Conflict[] {
  const path = stack.unit.folder || ".";
  const families = familiesOf(stack.componentLibraries);
  const cssInJs = stack.css.filter(({ tool }) => tool.isCssInJs).map(({ tool }) => tool.name);
  const utility = stack.css.find(({ tool }) => tool === tailwind);
  const conflicts: Conflict[] = [];
  const add = (kind: Conflict["kind"], message: string, advice: string) =>
    conflicts.push({ kind, path, message, advice });
  if (utility && families.includes("antd") && hasPreflight(root, stack, utility.config)) {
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
  mixedBuild: boolean;
  conflicts: Conflict[];
  legacy: Legacy[];
}

/** A project's scan with no stack list cut, and the libraries of its product. */
export interface Profile {
  scan: ProjectScan;
  libraries: Library[];
  warnings: string[];
}

export function profileOf(survey: Survey, options: ListOptions = {}): Profile {
  const { root } = survey.ctx;
  const archetype = archetypeOf(survey, options);
  const manifests = productManifests(survey);
  const versions = new Versions(root, manifests);
  const libraries = librariesOf(manifests, versions);
  const apps = unique(findFrameworkUis(survey).map(({ unit }) => unit));
  const stacks = unitStacks(survey, apps);
  const { legacy, unread } = findLegacy(survey, apps, libraries);
  const skipped = `The counts leave out ${count(unread.length, "file")} that could not be read or passed 5 MB: ${nameSome(unread, 3)}.`;
  return {
    scan: {
      ...archetype,
      ...mergeStacks(survey, stacks, apps, versions),
      conflicts: stacks.flatMap((stack) => conflictsIn(root, stack)),
      legacy,
    },
    libraries,
    warnings: [
      ...fewWarnings([...survey.broken, ...versions.warnings]),
      ...(unread.length > 0 ? [skipped] : []),
      ...doubts(archetype),
    ],
  };
}
