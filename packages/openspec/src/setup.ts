import { type Context, exists, type Report, writeText } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import { DEFAULT_SCHEMA, paths } from "./paths.js";
import { findConfig, refuseStore } from "./settings.js";

interface Scaffold {
  applied: boolean;
  /** The files that were missing. */
  files: string[];
}

/** The files that `openspec/` lacks. Git keeps no empty folder, hence the `.gitkeep`. */
export function missingScaffold(root: string): [path: string, text: string][] {
  const files: [path: string, text: string][] = [];
  if (!findConfig(root)) files.push([paths.config, `schema: ${DEFAULT_SCHEMA}\n`]);
  for (const folder of [paths.specs, paths.archive]) {
    if (!exists(root, folder)) files.push([`${folder}/.gitkeep`, ""]);
  }
  return files;
}

/** Scaffolds `openspec/`. What is already there stays as it is. */
export function initOpenSpec({ root }: Context, { apply = false } = {}): Report<Scaffold> {
  refuseStore(root);
  const missing = missingScaffold(root);
  const data = { applied: apply, files: missing.map(([path]) => path) };
  if (missing.length === 0) return { data };
  if (!apply) return { data, nextActions: [action("peaks openspec init", "--apply")] };
  for (const [path, text] of missing) writeText(root, path, text);
  const warnings = ["Add openspec/ to git: specs are reviewed and shared like code."];
  return { data, warnings, nextActions: [action("git add openspec")] };
}
