import type { Context, Report } from "@peaks/runtime-fs";
import { exists, FORMAT_VERSION, layout, readJson, updateJson } from "@peaks/runtime-fs";
import { action } from "@peaks/text";
import * as v from "valibot";
import { paths } from "./paths.js";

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
