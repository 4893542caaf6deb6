import { exists, readText, resolveInside, standardsLayout } from "@peaks/runtime-fs";
import { withoutBlock } from "@peaks/text";
import { readBlock, writeBlock } from "./block.js";

export interface PlannedWrite {
  path: string;
  /** `append` adds the block to a file that people wrote, and `update` rewrites the block. */
  action: "create" | "append" | "update";
  /** The lines that go, each after a `-`, and those that come, each after a `+`. */
  diff: string;
}

export interface Plan extends PlannedWrite {
  lines: string[];
}

const { rules: rulesFile, pointers: pointerFiles, marker } = standardsLayout;
const IMPORT = "@AGENTS.md";

function pointer(root: string, path: string): string[] {
  const line = `Before changing code, read this project's standards in \`${rulesFile}\`.`;
  if (path !== "CLAUDE.md") return [line];
  // Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one has to import it.
  const own = readText(root, path);
  const imports =
    own === undefined
      ? withoutBlock(readText(root, "AGENTS.md") ?? "", marker) !== ""
      : readBlock(path, own)?.includes(IMPORT);
  return imports ? [line, "", IMPORT] : [line];
}

function difference(before: readonly string[], after: readonly string[]): string {
  const only = (sign: string, lines: readonly string[], others: readonly string[]): string[] =>
    lines.filter((line) => line && !others.includes(line)).map((line) => `${sign} ${line}`);
  return [...only("-", before, after), ...only("+", after, before)].join("\n");
}

/** The files whose block differs from what it should hold. Any that is damaged stops them all. */
export function planWrites(root: string, rules: string[]): Plan[] {
  // CLAUDE.md is often a link to AGENTS.md, and one file gets one block.
  const places = pointerFiles.map((path) => resolveInside(root, path));
  const pointers = pointerFiles.filter((_, index) => places.indexOf(places[index] ?? "") === index);
  const wanted = [
    { path: rulesFile, lines: rules },
    ...pointers.map((path) => ({ path, lines: pointer(root, path) })),
  ];
  return wanted.flatMap(({ path, lines }) => {
    const text = readText(root, path) ?? "";
    if (writeBlock(path, text, lines) === text) return [];
    const old = readBlock(path, text);
    const action = old ? "update" : exists(root, path) ? "append" : "create";
    return { path, action, diff: difference(old ?? [], lines), lines } as const;
  });
}
