import { ensureLines } from "@peaks/runtime-fs";
import type { Place } from "./place.js";

/** The files of a group's folder that are meant to be committed. */
export const committable: RegExp =
  /^(work\.md|manifest\.md|WD-.*\.md|_ids\.(txt|json)|\.git(ignore|attributes))$/i;

const machineLocal = [
  "_readiness.json",
  "_decompose-progress.md",
  "_dispatch-*.json",
  ".orchestrator/",
  ".*.lock",
];

/** A merge keeps the lines of both sides. The next change to the group tidies the manifest's table. */
const selfMerging = ["/manifest.md merge=union", "/_ids.txt merge=union"];

/** Tells git which of a group's files belong to one machine, and how the generated ones merge. */
export function ensureGitSettings({ root, dir }: Place): void {
  ensureLines(root, `${dir}/.gitignore`, machineLocal);
  ensureLines(root, `${dir}/.gitattributes`, selfMerging);
}
