import type { Context, Report } from "@peaks/runtime-fs";
import { shown } from "../places.js";
import type { Skill } from "../skills/files.js";
import { readSkill, shippedSkills, skillNames } from "../skills/files.js";
import type { ParseCommand } from "../skills/lint.js";
import { lintSkill } from "../skills/lint.js";
import type { Diagnosis, Probe } from "./check.js";
import { diagnose } from "./check.js";
import { skillPlaces } from "./checks/installation.js";

export interface SkillDoctorOptions {
  /** The absolute path of the shipped skills. */
  source: string;
  parseCommand: ParseCommand;
}

/** One check for each shipped and each installed skill. */
export function skillDoctor(
  ctx: Context,
  { source, parseCommand }: SkillDoctorOptions,
): Promise<Report<Diagnosis>> {
  const probe = (id: string, read: () => Skill, advice: string): Probe => ({
    id,
    async run() {
      const faults = await lintSkill(read(), parseCommand);
      const findings = faults.map((fault) => ({ message: `${id}/${fault}. ${advice}` }));
      return { fine: "Valid, and its commands parse", findings };
    },
  });
  const shipped = shippedSkills(source).map((skill) =>
    probe(skill.name, () => skill, "Reinstall peaks."),
  );
  const installed = skillPlaces(ctx).flatMap(({ place, folder }) =>
    skillNames(place.root, folder).map((name) =>
      probe(
        shown(place, `${folder}/${name}`),
        () => readSkill(place.root, folder, name),
        "Correct it, or delete the skill and install again.",
      ),
    ),
  );
  return diagnose(ctx, [...shipped, ...installed]);
}
