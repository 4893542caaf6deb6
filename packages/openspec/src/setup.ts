import type { Context, Report } from "@peaks/runtime-fs";
import { exists, FORMAT_VERSION, layout, readJson, updateJson, writeText } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import * as v from "valibot";
import { DEFAULT_SCHEMA, paths } from "./change.js";

interface Scaffold {
  applied: boolean;
  /** The files that were missing. */
  files: string[];
}

/** The files that `openspec/` lacks. Git keeps no empty folder, hence the `.gitkeep`. */
export function missingScaffold(root: string): [path: string, text: string][] {
  const configured = exists(root, paths.config) || exists(root, `${paths.home}/config.yml`);
  const files: [path: string, text: string][] = [];
  if (!configured) files.push([paths.config, `schema: ${DEFAULT_SCHEMA}\n`]);
  for (const folder of [paths.specs, paths.archive]) {
    if (!exists(root, folder)) files.push([`${folder}/.gitkeep`, ""]);
  }
  return files;
}

/** Scaffolds `openspec/`. What is already there stays as it is. */
export function initOpenSpec({ root }: Context, { apply = false } = {}): Report<Scaffold> {
  const missing = missingScaffold(root);
  const data = { applied: apply, files: missing.map(([path]) => path) };
  if (missing.length === 0) return { data };
  if (!apply) return { data, nextActions: [action("peaks openspec init", "--apply")] };
  for (const [path, text] of missing) writeText(root, path, text);
  const warnings = ["Add openspec/ to git: specs are reviewed and shared like code."];
  return { data, warnings, nextActions: [action("git add openspec")] };
}

const OPT_IN = `${layout.home}/.peaks-openspec-opt-in.json`;

const Recorded = v.looseObject({ enabled: v.boolean(), sticky: v.optional(v.boolean(), true) });

export type OptInChoice = "enable" | "skip" | "never";

export interface OptIn {
  /** `null` while nothing is recorded. */
  enabled: boolean | null;
  sticky: boolean;
  /** Whether the question is still open. */
  ask: boolean;
}

/** Whether the user has yet to say if the project uses OpenSpec. */
export function shouldAskOptIn({ root }: Context): boolean {
  return !exists(root, paths.home) && !exists(root, OPT_IN);
}

/** Reads the choice, after recording it if it is `enable` or `never`. */
export async function optIn(ctx: Context, choice?: OptInChoice): Promise<Report<OptIn>> {
  if (choice === "enable" || choice === "never") {
    await updateJson(ctx.root, OPT_IN, Recorded, (old) => ({
      version: FORMAT_VERSION,
      ...old,
      enabled: choice === "enable",
      sticky: true,
    }));
  }
  const { enabled = null, sticky = false } = readJson(ctx.root, OPT_IN, Recorded) ?? {};
  const data = { enabled, sticky, ask: shouldAskOptIn(ctx) };
  if (enabled && !exists(ctx.root, paths.home)) {
    return { data, nextActions: [action("peaks openspec init", "--apply")] };
  }
  const answers = data.ask && !choice ? ["enable", "skip", "never"] : [];
  return {
    data,
    nextActions: answers.map((answer) => action("peaks openspec opt-in", `--${answer}`)),
  };
}
