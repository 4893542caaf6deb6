import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError, readText, relativePath } from "@peaks/runtime-fs";
import { commandLine, count, nameSome } from "@peaks/text";
import type { Skipped } from "./blocks.js";
import { readBlocks } from "./blocks.js";
import type { Placed } from "./save.js";
import { planNotes, saveNotes } from "./save.js";

export interface Extraction {
  applied: boolean;
  /** How many blocks hold a fact, whether it is new or not. */
  extractedCount: number;
  memories: Placed[];
  writtenFiles: string[];
  skipped: (Skipped & { file: string })[];
}

/** Turns the memory blocks of these documents into notes. Without `apply` it only says how. */
export async function extractMemories(
  { root }: Context,
  artifacts: readonly string[],
  apply = false,
): Promise<Report<Extraction>> {
  const files = [...new Set(artifacts.map((path) => relativePath(root, path)))];
  const texts = files.map((file) => readText(root, file));
  const missing = files.filter((_, at) => texts[at] === undefined);
  if (missing.length > 0) {
    throw new PeaksError("ARTIFACT_NOT_FOUND", `There is no file ${nameSome(missing)}.`);
  }
  const documents = files.map((file, at) => ({ file, ...readBlocks(texts[at] ?? "") }));
  const facts = documents.flatMap(({ file, facts }) =>
    facts.map((fact) => ({ ...fact, sourceArtifact: file.startsWith("../") ? undefined : file })),
  );
  const skipped = documents.flatMap(({ file, skipped }) =>
    skipped.map((one) => ({ file, ...one })),
  );
  const plan = apply ? await saveNotes(root, facts) : planNotes(root, facts);
  const paths = plan.files.map(({ path }) => path);
  const flags = files.flatMap((file) => ["--artifact", file]);
  const pending = !apply && paths.length > 0;
  return {
    data: {
      applied: apply,
      extractedCount: facts.length,
      memories: plan.placed,
      writtenFiles: apply ? paths : [],
      skipped,
    },
    warnings: [
      ...plan.warnings,
      ...(skipped.length > 0 ? [`Skipped ${count(skipped.length, "block")}.`] : []),
    ],
    nextActions: pending ? [commandLine("peaks", "memory", "extract", ...flags, "--apply")] : [],
  };
}
