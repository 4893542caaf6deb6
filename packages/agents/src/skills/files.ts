import {
  FORMAT_VERSION,
  formatJson,
  listFolders,
  listVisible,
  PeaksError,
  readJson,
  readText,
} from "@peaks/runtime-fs";
import { hashText } from "@peaks/text";
import * as v from "valibot";
import type { Draft } from "../draft.js";

export interface Skill {
  name: string;
  /** Each file's text, by its path in the skill's folder. */
  files: Map<string, string>;
}

/** The hashes of an installed skill's files, by which a later peaks tells an old copy from an edit. */
const STAMP = ".peaks-files.json";
const Stamp = v.object({ files: v.record(v.string(), v.string()) });

/** A skill as it lies in a folder of skills. Git may have changed its line endings, which is no edit. */
export function readSkill(root: string, folder: string, name: string): Skill {
  const read = (path: string): string =>
    readText(root, `${folder}/${name}/${path}`)?.replaceAll("\r\n", "\n") ?? "";
  const paths = listVisible(root, `${folder}/${name}`);
  return { name, files: new Map(paths.map((path) => [path, read(path)])) };
}

/** peaks' skills in a folder, which may hold others too. */
export function skillNames(root: string, folder: string): string[] {
  return listFolders(root, folder).filter((name) => name.startsWith("peaks-"));
}

/** The skills that come with peaks. `source` is the absolute path of their folder. */
export function shippedSkills(source: string): Skill[] {
  const skills = skillNames(source, ".").map((name) => readSkill(source, ".", name));
  if (skills.length > 0) return skills;
  throw new PeaksError("SKILLS_MISSING", `There are no skills in ${source}. Reinstall peaks.`);
}

function stampOf({ files }: Skill): string {
  const hashes = Object.fromEntries([...files].map(([path, text]) => [path, hashText(text)]));
  return formatJson({ version: FORMAT_VERSION, files: hashes });
}

export interface Copy extends Skill {
  /** `outdated` is as another version of peaks wrote it, or lacks a file. */
  state: "absent" | "current" | "outdated" | "edited";
}

/** How the copy of a shipped skill in `folder` stands. */
export function readCopy(root: string, folder: string, shipped: Skill): Copy {
  const copy = readSkill(root, folder, shipped.name);
  if (copy.files.size === 0) return { ...copy, state: "absent" };
  const differing = [...copy.files].filter(([path, text]) => shipped.files.get(path) !== text);
  if (differing.length === 0 && copy.files.size === shipped.files.size)
    return { ...copy, state: "current" };
  const stamped = readJson(root, `${folder}/${shipped.name}/${STAMP}`, Stamp)?.files ?? {};
  const untouched = differing.every(([path, text]) => stamped[path] === hashText(text));
  return { ...copy, state: untouched ? "outdated" : "edited" };
}

/** Changes each skill that the user has not edited. `change` gives files' texts by their paths in its folder. */
function changeEach(
  draft: Draft,
  folder: string,
  shipped: Skill[],
  change: (copy: Copy, skill: Skill) => [path: string, text?: string][],
): void {
  for (const skill of shipped) {
    const copy = readCopy(draft.root, folder, skill);
    const home = `${folder}/${skill.name}`;
    if (copy.state === "edited") draft.warnings.push(`${home} was edited, so it stays as it is.`);
    else for (const [path, text] of change(copy, skill)) draft.write(`${home}/${path}`, text);
  }
}

export function addSkills(draft: Draft, folder: string, shipped: Skill[]): void {
  changeEach(draft, folder, shipped, (copy, skill) => {
    if (copy.state === "current") return [];
    const paths = new Set([...copy.files.keys(), ...skill.files.keys(), STAMP]);
    return [...paths].map((path) => [
      path,
      path === STAMP ? stampOf(skill) : skill.files.get(path),
    ]);
  });
}

export function removeSkills(draft: Draft, folder: string, shipped: Skill[]): void {
  changeEach(draft, folder, shipped, ({ files }) => [...files.keys(), STAMP].map((path) => [path]));
}
