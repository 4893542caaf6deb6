import type { FileState, Plan } from "../changes.js";
import type { Copy, Skill } from "./files.js";
import { readCopy, STAMP, stampOf } from "./files.js";

/** Plans each skill that the user has not edited. Paths from `change` are in the skill's folder. */
function planEach(
  root: string,
  folder: string,
  shipped: Skill[],
  change: (copy: Copy, skill: Skill) => FileState[],
): Plan {
  const plan: Plan = { files: [], warnings: [] };
  for (const skill of shipped) {
    const copy = readCopy(root, folder, skill);
    const home = `${folder}/${skill.name}`;
    if (copy.state === "edited") plan.warnings.push(`${home} was edited, so it stays as it is.`);
    else
      plan.files.push(
        ...change(copy, skill).map(({ path, text }) => ({ path: `${home}/${path}`, text })),
      );
  }
  return plan;
}

export function withSkills(root: string, folder: string, shipped: Skill[]): Plan {
  return planEach(root, folder, shipped, (copy, skill) => {
    if (copy.state === "current") return [];
    const paths = new Set([...copy.files.keys(), ...skill.files.keys()]);
    const files = [...paths].map((path) => ({ path, text: skill.files.get(path) }));
    return [...files, { path: STAMP, text: stampOf(skill) }];
  });
}

export function withoutSkills(root: string, folder: string, shipped: Skill[]): Plan {
  return planEach(root, folder, shipped, ({ files }) =>
    [...files.keys(), STAMP].map((path) => ({ path })),
  );
}
