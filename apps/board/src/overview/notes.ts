import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Found } from "@peaks/memory";
import { searchMemories, showMemory } from "@peaks/memory";
import type { Context } from "@peaks/runtime-fs";
import { attempt, exists, layout, PeaksError } from "@peaks/runtime-fs";
import type { Document } from "./document.js";
import { readDocument } from "./document.js";
import { checkouts } from "./places.js";

/** A memory note, by name. */
export function readNote(ctx: Context, name: string): Document {
  return readDocument(ctx, showMemory(ctx, name).data.path);
}

function hasLinkedNotes(checkout: string): boolean {
  if (!exists(checkout, layout.memory)) return false;
  const folder = join(checkout, layout.memory);
  const entries = [
    lstatSync(folder),
    ...readdirSync(folder, { recursive: true, withFileTypes: true }),
  ];
  return entries.some((entry) => entry.isSymbolicLink());
}

/** `memory search`, without the notes that are links to files outside the workflow folders. */
export function searchNotes(ctx: Context, query: string): Found {
  const found = searchMemories(ctx, query).data;
  // Finding a result's file reads every note again, so it is done only where a link exists.
  if (!checkouts(ctx.root).some(hasLinkedNotes)) return found;
  const results = found.results.filter(
    ({ name }) => !(attempt(() => readNote(ctx, name)) instanceof PeaksError),
  );
  return { ...found, results, total: results.length + found.omitted };
}
