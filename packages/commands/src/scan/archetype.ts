import type { Context } from "@peaks/runtime-fs";
import type { ArchetypeScan, ListOptions } from "@peaks/scan";
import { scanArchetype, scanExistingSystem, systemSections } from "@peaks/scan";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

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

export function archetype(ctx: Context, args: ListOptions): Reply {
  return reply(scanArchetype(ctx, args), archetypeLines);
}

export function existingSystem(ctx: Context, args: ListOptions): Reply {
  return reply(scanExistingSystem(ctx, args), (system) =>
    systemSections(system).flatMap(([title, items]) => {
      const lines = items.filter(Boolean).map((item) => `  ${item}`);
      return [title, ...(lines.length > 0 ? lines : ["  none found"])];
    }),
  );
}
