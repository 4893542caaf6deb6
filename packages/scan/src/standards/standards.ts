import { findChecks, workingFiles } from "@peaks/checks";
import type { Context, Report } from "@peaks/runtime-fs";
import { readConfig, updateText } from "@peaks/runtime-fs";
import { profileOf } from "../stack/profile.js";
import { surveyProject } from "../survey.js";
import { existingSystemOf } from "../system/scan.js";
import { writeBlock } from "./block.js";
import type { PlannedWrite } from "./plan.js";
import { planWrites } from "./plan.js";
import { draftRules } from "./rules.js";

export interface Standards {
  /** Empty when the standards are up to date. */
  plannedWrites: PlannedWrite[];
  writtenFiles: string[];
}

/** Brings the project's standards in line with its scan. Without `apply` it only says how. */
export async function syncStandards(
  ctx: Context,
  { apply }: { apply?: boolean } = {},
): Promise<Report<Standards>> {
  const survey = surveyProject(ctx);
  const profile = profileOf(survey);
  const checks = findChecks(workingFiles(ctx.root), readConfig(ctx.root));
  const plans = planWrites(
    ctx.root,
    draftRules({ ...profile, system: existingSystemOf(survey), checks }),
  );
  const writtenFiles: string[] = [];
  for (const { path, lines } of apply ? plans : []) {
    const wrote = await updateText(ctx.root, path, (text = "") => writeBlock(path, text, lines));
    if (wrote) writtenFiles.push(path);
  }
  return {
    data: { plannedWrites: plans.map(({ lines: _, ...planned }) => planned), writtenFiles },
    warnings: profile.warnings,
  };
}
