import { type ArchetypeScan, scanArchetype } from "@peaks/scan";
import { type HandlerOf, handler } from "../handler.js";

/** A labelled line, or none when there is nothing to say. */
export function row(label: string, text: string): string | false {
  return text !== "" && `  ${label.padEnd(14)}${text}`;
}

export function archetypeLines(scan: ArchetypeScan): (string | false)[] {
  return [
    `${scan.archetype} (${scan.confidence} confidence)`,
    row("frontend only", `${scan.frontendOnly ? "yes" : "no"} (${scan.frontendOnlyReason})`),
    row("source files", String(scan.detected.srcFileCount)),
    row("languages", scan.detected.languages.join(", ")),
    ...scan.signals.map(({ name, matched, detail }) => matched && row(name, detail)),
  ];
}

export const archetype: HandlerOf<typeof scanArchetype> = handler(scanArchetype, archetypeLines);
