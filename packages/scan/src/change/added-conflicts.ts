import { orAbsent } from "@peaks/runtime-fs";
import { nameOf, parentOf } from "../files/paths.js";
import { isProductFolder } from "../files/roles.js";
import { type Declared, type Dependency, parsePackageJson } from "../manifests/manifest.js";
import { componentLibraries, dependencyOn, familiesOf, tailwind } from "../stack/tools.js";

/** A file's text before and after a change. A side on which it does not exist is absent. */
export interface ManifestChange {
  path: string;
  before?: string;
  after?: string;
}

/** A broken manifest gives `undefined`: the project's own checks are the ones to report it. */
function parse(path: string, text = "{}"): Declared | undefined {
  return orAbsent(() => parsePackageJson(path, text));
}

function faults(before: Dependency[], after: Dependency[]): string[] {
  const families = (side: Dependency[]) =>
    familiesOf(componentLibraries(side).map(({ tool }) => tool.name));
  const [had, has] = [families(before), families(after)];
  const added = has.filter((family) => !had.includes(family));
  const kept = has.filter((family) => had.includes(family));
  const beside = kept.length > 0 ? ` beside ${kept.join(" and ")}` : "";
  const addsTailwind = dependencyOn(tailwind, after) && !dependencyOn(tailwind, before);
  const found: string[] = [];
  if (added.length > 0 && has.length > 1)
    found.push(`adds ${added.join(" and ")}${beside}. An app keeps to one component library.`);
  if (addsTailwind && kept.includes("antd"))
    found.push("adds Tailwind to an app on antd, whose styles Tailwind's preflight resets.");
  return found;
}

/** The stack conflicts that a change brings in. Those that were there before are not its fault. */
export function addedConflicts(
  changes: readonly ManifestChange[],
): { path: string; message: string }[] {
  const manifests = changes.filter(
    ({ path }) => nameOf(path) === "package.json" && isProductFolder(parentOf(path)),
  );
  const removed = manifests.flatMap(({ path, before, after }) =>
    after === undefined ? (parse(path, before) ?? []) : [],
  );
  const installed = ({ dependencies }: Declared): Dependency[] =>
    dependencies.filter(({ scope }) => scope !== "peerDependencies");
  return manifests.flatMap(({ path, before, after }) => {
    const now = parse(path, after);
    const moved = before === undefined ? removed.find(({ name }) => name === now?.name) : undefined;
    const then = moved ?? parse(path, before);
    if (!now || !then) return [];
    const found = faults(installed(then), installed(now));
    return found.map((fault) => ({ path, message: `${path} ${fault}` }));
  });
}
