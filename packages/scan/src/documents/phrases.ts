import { nameSome } from "@peaks/text";
import { isServerFramework, isUiFramework } from "../archetype/frameworks.js";
import type { Library } from "../libraries/scan.js";
import { uniqueBy } from "../lists.js";
import type { StackItem } from "../stack/detect.js";
import type { Legacy } from "../stack/legacy.js";
import { legacySignals } from "../stack/legacy-signals.js";

/** `antd 5`, `Vite 6 (vite.config.ts)`, `in-house @acme/ui 2 (packages/ui/src/index.ts)`. */
function describeItem({ name, package: id, major, config }: StackItem): string {
  // The major of a stylesheet compiler says nothing about how to write for it.
  const shown = name === "Sass" || name === "Less" ? undefined : major || undefined;
  const words = [name, name === "in-house" ? id : undefined, shown, config && `(${config})`];
  return words.filter((word) => word !== undefined).join(" ");
}

export function describeItems(items: readonly StackItem[]): string {
  return nameSome(items.map(describeItem), 8);
}

/** `react 18`. Before 1.0 the major says nothing, so the whole version is given. */
export function describeLibrary({ name, major, version }: Library): string {
  return major === null ? name : `${name} ${major || version}`;
}

export function describeLegacy({ signal }: Legacy): string {
  return legacySignals.find((row) => row.signal === signal)?.pattern ?? signal;
}

/** The UI and server frameworks among these libraries, each major once. */
export function frameworksAmong(libraries: readonly Library[]): Library[] {
  const frameworks = libraries.filter(
    ({ ecosystem, name, scope }) =>
      (isUiFramework(ecosystem, name) && name !== "react-dom") ||
      (isServerFramework(ecosystem, name) && scope === "dependencies"),
  );
  return uniqueBy(frameworks, describeLibrary);
}
