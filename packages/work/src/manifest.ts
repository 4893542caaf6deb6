import { readText } from "@peaks/runtime-fs";
import { appendLines, lineEnding, parseLines } from "@peaks/text";
import { dependencyKey } from "./format/dependency.js";
import { wdIdOf } from "./format/ids.js";
import type { Place } from "./place.js";
import type { Wd } from "./readiness.js";

export function manifestPath({ dir }: Place): string {
  return `${dir}/manifest.md`;
}

function table(wds: readonly Wd[]): string[] {
  const row = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/\s+/g, " ").replaceAll("|", "\\|").replaceAll("<!--", "<! --") || "—").join(" | ")} |`;
  return [
    "| WD | Title | Status | Domains | Deps | Produces |",
    "|----|-------|--------|---------|------|----------|",
    ...wds.map(({ id, title, status, domains, depsCount, produces }) =>
      row([
        id,
        title,
        status,
        domains.join(","),
        `${depsCount}`,
        produces.map(dependencyKey).join(","),
      ]),
    ),
  ];
}

/** A manifest with its table replaced, or added. The prose around it stays as it is. */
export function withTable(manifest: string, wds: readonly Wd[]): string {
  const lines = parseLines(manifest);
  const first = lines.findIndex(({ text }) => /^\| *WD *\|/i.test(text));
  if (first < 0) return appendLines(manifest, ["", ...table(wds)]);
  const after = lines.findIndex(({ raw }, at) => at > first && !raw.startsWith("|"));
  const pieces = manifest.split(/(?<=\n|\r(?!\n))/);
  const end = lineEnding(manifest);
  const bom = first === 0 && manifest.startsWith("\uFEFF") ? "\uFEFF" : "";
  const rest = after < 0 ? [] : pieces.slice(after);
  return [bom, ...pieces.slice(0, first), table(wds).join(end), end, ...rest].join("");
}

/** The id in each row of a group's manifest. */
export function manifestIds(place: Place): string[] {
  return parseLines(readText(place.root, manifestPath(place)) ?? "").flatMap(
    ({ text }) => wdIdOf(/^\| *(WD-\d+[a-z]?)/i.exec(text)?.[1] ?? "") ?? [],
  );
}
