import { isStylesheet } from "../files/languages.js";
import { readSource, withoutComments } from "../files/source.js";
import { sourceOf } from "../survey.js";
import type { UnitStack } from "./detect.js";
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
export function conflictsIn(root: string, stack: UnitStack): Conflict[] {
  const path = stack.unit.folder || ".";
  const families = familiesOf(stack.componentLibraries);
  const cssInJs = stack.css.filter(({ tool }) => tool.isCssInJs).map(({ tool }) => tool.name);
  const utility = stack.css.find(({ tool }) => tool === tailwind);
  const conflicts: Conflict[] = [];
  if (utility && families.includes("antd") && hasPreflight(root, stack, utility.config)) {
    conflicts.push({
      kind: "tailwind-preflight",
      path,
      message: "Tailwind's preflight resets styles that antd relies on.",
      advice: "Turn preflight off, and use Tailwind for layout only.",
    });
  }
  if (cssInJs.length > 1) {
    conflicts.push({
      kind: "two-css-in-js",
      path,
      message: `Two CSS-in-JS systems are in use: ${cssInJs.join(" and ")}.`,
      advice: "Use the one that the module already uses, and never both in one component.",
    });
  }
  if (families.length > 1) {
    conflicts.push({
      kind: "two-component-libraries",
      path,
      message: `One app has several component libraries: ${families.join(" and ")}.`,
      advice: "Use the one that the page already uses, and never both on one page.",
    });
  }
  return conflicts;
}
