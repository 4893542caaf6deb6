import { actions } from "@peaks/gates";
import type { Action, Option } from "@peaks/text";
import { featureSlug } from "../format/terms.js";
import type { Wd } from "../group.js";
import { workCommand } from "../place.js";

export interface WorkOption extends Option {
  /** If the way on is to write a file, the label names it, and this is `work status` to check it. */
  command: Action;
  /** The same choice as a slash command of the kit. */
  kitCommand?: string;
}

export type Choice = Omit<WorkOption, "recommended">;

export function choice(id: string, label: string, command: Action, kitCommand?: string): Choice {
  return { id, label, command, kitCommand };
}

export const MAX_OPTIONS = 4;

/** Choices as options. The first is the recommended one, unless nothing can be recommended. */
export function menu(choices: readonly Choice[], recommend = true): WorkOption[] {
  const shown = choices.slice(0, MAX_OPTIONS);
  return shown.map((each, index) => ({ ...each, recommended: recommend && index === 0 }));
}

/** A slash command with its quoted arguments. */
export function kit(name: string, ...words: string[]): string {
  return [`/${name}`, ...words.map((word) => JSON.stringify(word))].join(" ");
}

export function showStatus(group: string, label = "Show every work definition"): Choice {
  return choice("status", label, workCommand("status", group));
}

/** Its command has `--confirm`, which is the user's to give. Never put it first, as the recommended one. */
export function reopenFeature(group: string, { id }: Wd): Choice {
  const label = `Grant ${id} another try, past its block or repair cap`;
  return choice(`reopen-${id}`, label, actions.reopen(featureSlug(group, id)));
}

export function draftDefinitions(group: string, label: string): Choice {
  const command = workCommand("decompose", group, "--template");
  return choice("decompose", label, command, kit("work-decompose", group));
}

/** It commits, so it is the user's to pick. */
export function land(group: string): Choice {
  return choice("land", "Commit, check and land what has passed", workCommand("land", group));
}
