import type { Context, Report } from "@peaks/runtime-fs";
import { exists, writeText } from "@peaks/runtime-fs";
import { DEFAULT_SCHEMA, paths } from "./paths.js";

export interface Scaffold {
  applied: boolean;
  /** The files that were missing. */
  files: string[];
}

/** The files that `openspec/` lacks. Git keeps no empty folder, hence the `.gitkeep`. */
export function missingScaffold(root: string): [path: string, text: string][] {
  const configured = exists(root, paths.config) || exists(root, `${paths.home}/config.yml`);
  const files: [present: boolean, path: string, text: string][] = [
    [configured, paths.config, `schema: ${DEFAULT_SCHEMA}\n`],
    [exists(root, paths.specs), `${paths.specs}/.gitkeep`, ""],
    [exists(root, paths.archive), `${paths.archive}/.gitkeep`, ""],
  ];
  return files.filter(([present]) => !present).map(([, path, text]) => [path, text]);
}

/** Scaffolds `openspec/`. What is already there stays as it is. */
export function initOpenSpec({ root }: Context, { apply = false } = {}): Report<Scaffold> {
  const missing = missingScaffold(root);
  const data = { applied: apply, files: missing.map(([path]) => path) };
  if (missing.length === 0) return { data };
  if (!apply) return { data, nextActions: ["peaks openspec init --apply"] };
  for (const [path, text] of missing) writeText(root, path, text);
  return {
    data,
    warnings: ["Add openspec/ to git: specs are reviewed and shared like code."],
    nextActions: ["git add openspec"],
  };
}
