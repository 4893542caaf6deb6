import { resolve } from "node:path";
import { exists } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Checkpoint } from "../checkpoint.js";
import { definitionFiles } from "../group.js";
import { manifestIds } from "../manifest.js";
import type { Group } from "../read.js";
import { workCommand } from "../read.js";
import type { Choice, WorkOption } from "./menu.js";
import { draftDefinitions, kit, menu, showStatus } from "./menu.js";

const ORPHAN_AFTER_MS = 7 * 24 * 60 * 60 * 1000;

export interface Decomposition {
  class: "corrupt" | "orphan" | "in-flight";
  path: string;
  phase?: string;
  /** The later of its two times. */
  at?: string;
  wdCount: number;
  options: WorkOption[];
}

/** The WDs that the manifest lists and that have no file. */
function missingIds(group: Group): string[] {
  const present = new Set(group.wds.map(({ id }) => id));
  return manifestIds(group).filter((id) => !present.has(id));
}

function classify(
  group: Group,
  { targets, phaseA }: Checkpoint,
  now: Date,
): Decomposition["class"] {
  const isShort = definitionFiles(group).length < manifestIds(group).length;
  if (isShort || missingIds(group).length > 0) return "corrupt";
  const covered = group.wds.filter(({ id }) => targets.length === 0 || targets.includes(id));
  const isOld = now.getTime() - Date.parse(phaseA ?? "") > ORPHAN_AFTER_MS;
  return isOld || covered.some(({ stage }) => stage !== "DRAFT") ? "orphan" : "in-flight";
}

function choicesFor(group: Group, { draft }: Checkpoint): Record<Decomposition["class"], Choice[]> {
  const { root, slug, dir } = group;
  const finish = draftDefinitions(slug, "Finish the decomposition");
  if (draft && exists(root, draft)) {
    finish.command = workCommand("decompose", slug, "--from", resolve(root, draft));
  }
  const command = workCommand("decompose", slug, "--discard");
  const discard = { id: "discard", label: "Delete the checkpoint and go on", command };
  // Restoring the whole folder would also undo every status that is not committed yet.
  const missing = nameSome(missingIds(group).map((id) => `${dir}/${id}.md`));
  const restore = `Restore ${missing || "the missing WDs"} from git`;
  const redo = "Drop the checkpoint and the bad rows, then decompose again";
  return {
    corrupt: [
      { ...showStatus(slug, restore), id: "restore" },
      { id: "redo", label: redo, command, kitCommand: kit("work-decompose", slug) },
    ],
    orphan: [discard, { ...finish, label: "Treat it as in flight, and finish it" }],
    "in-flight": [finish, discard],
  };
}

/** What a decompose checkpoint means, and what can be done about it. */
export function judgeCheckpoint(
  group: Group,
  checkpoint: Checkpoint,
  now: Date,
): { decompose: Decomposition; warnings: string[] } {
  const { path, phase, phaseA, phaseB, damage } = checkpoint;
  const found = classify(group, checkpoint, now);
  const times = [phaseA, phaseB].filter((time) => time !== undefined).filter(Date.parse);
  const unreadable = `${path} has no readable phase_a_complete_at, so it counts as recent.`;
  return {
    decompose: {
      class: found,
      path,
      phase,
      at: times.sort((a, b) => Date.parse(b) - Date.parse(a))[0],
      wdCount: group.wds.length,
      options: menu(choicesFor(group, checkpoint)[found]),
    },
    warnings: Date.parse(phaseA ?? "") ? [] : [damage?.message ?? unreadable],
  };
}
