import { compareText, groupBy, nameSome, oneLine, redact } from "@peaks/text";
import { nameOf, parentOf } from "./files/paths.js";
import type { Library } from "./libraries/scan.js";
import type { ProjectSummary } from "./projects/map.js";
import type { StackItem } from "./stack/detect.js";

/** `antd 5`, `Vite 6 (vite.config.ts)`, `in-house @acme/ui 2 (packages/ui/src/index.ts)`. */
export function describeItem({ name, package: id, major, config }: StackItem): string {
  // The major of a stylesheet compiler says nothing about how to write for it.
  const shown = name === "Sass" || name === "Less" ? undefined : major || undefined;
  const words = [name, name === "in-house" ? id : undefined, shown, config && `(${config})`];
  return words.filter((word) => word !== undefined).join(" ");
}

export function describeItems(items: readonly StackItem[]): string {
  return nameSome(items.map(describeItem), 8);
}

/** `react 18`. Before 1.0 the major says nothing, nor does a lower bound alone, so these are given whole. */
export function describeLibrary({ name, major, version, ecosystem }: Library): string {
  const isOpen = ecosystem !== "npm" && /^>[^<]*$/.test(version);
  return major === null ? name : `${name} ${(!isOpen && major) || version}`;
}

/** Some paths as Markdown code. */
export function describePaths(paths: readonly string[], limit = 5): string {
  const quoted = paths.map((path) => `\`${path}\``);
  return nameSome(quoted, limit);
}

/** A list item. One that is empty is left out, and a list is an item with details below it. */
export type Item = string | false | null | undefined | Item[];
export type Sections = Record<string, Item[]>;

export const labelled = (label: string, text: string | null | undefined): Item =>
  text && `${label}: ${text}`;

/** Items as the lines of a Markdown list. */
export function listLines(items: readonly Item[], indent = ""): string[] {
  return items.flatMap((item) => {
    if (!Array.isArray(item)) return item ? `${indent}- ${redact(oneLine(item))}` : [];
    return [...listLines(item.slice(0, 1), indent), ...listLines(item.slice(1), `${indent}  `)];
  });
}

/** The sections that have anything to say, as lines of Markdown. */
export function sectionLines(sections: Sections): string[] {
  return Object.entries(sections).flatMap(([title, items]) => {
    const lines = listLines(items);
    return lines.length > 0 ? ["", `## ${title}`, "", ...lines] : [];
  });
}

function projectItem(project: ProjectSummary): Item {
  const { path, kind, name, description, languages, stack, dependsOn, commands } = project;
  const title = name && name !== path ? `\`${path}\` (\`${name}\`)` : `\`${path}\``;
  const what = languages.length > 0 ? `${kind} in ${languages.join(", ")}` : kind;
  const run = Object.entries(commands).map(([verb, command]) => `${verb} \`${command}\``);
  return [
    `${title}: ${what}${description ? `. ${description}` : ""}`,
    labelled("Stack", stack.join(", ")),
    labelled("Depends on", describePaths(dependsOn, 8)),
    labelled("Commands", run.join(", ")),
  ];
}

export const PROJECTS_SHOWN = 15;

/** The first `limit` projects in the order of their paths, and then the others by name alone. */
export function projectItems(
  projects: readonly ProjectSummary[],
  limit: number = PROJECTS_SHOWN,
): Item[] {
  const shown = projects.slice(0, limit).sort((a, b) => compareText(a.path, b.path));
  const rest = projects.slice(limit).map(({ path }) => path);
  const others = [...groupBy(rest.sort(), parentOf)].map(
    ([folder, paths]) => `In \`${folder || "."}\`: ${nameSome(paths.map(nameOf), 100)}`,
  );
  return [
    ...shown.map(projectItem),
    rest.length > 0 && ["`peaks scan project --all` also describes these:", ...others],
    projects.length > 1 &&
      "Run a project's commands in its folder. Where it has none, use those of the project around it.",
  ];
}
