import { actions, printAction } from "@peaks/gates";
import type { Option } from "@peaks/text";
import type { Feature } from "../features.js";
import { featureSlug } from "../format/ids.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";

export interface WorkOption extends Option {
  /** Where only writing a file helps, the label names the file and this shows whether it did. */
  command: string;
  /** The same choice as a slash command of the kit. */
  kitCommand?: string;
}

export type Choice = Omit<WorkOption, "recommended">;

export const MAX_OPTIONS = 4;

/** Choices as options. The first is the recommended one, unless nothing can be recommended. */
export function menu(choices: readonly Choice[], recommend = true): WorkOption[] {
  return choices
    .slice(0, MAX_OPTIONS)
    .map((choice, index) => ({ ...choice, recommended: recommend && index === 0 }));
}

/** A slash command with its quoted arguments. */
export function kit(name: string, ...words: string[]): string {
  return [`/${name}`, ...words.map((word) => JSON.stringify(word))].join(" ");
}

export function showStatus(group: string, label = "Show every work definition"): Choice {
  return { id: "status", label, command: workCommand("status", group) };
}

/** Carries on with a WD that is under way. If its request is not open, `plan` or `start` sees to that. */
export function resumeFeature(group: string, wd: Wd, feature: Feature): Choice {
  const slug = featureSlug(group, wd.id);
  const verb = wd.stage === "SPECIFYING" ? "plan" : "start";
  return {
    id: `resume-${wd.id}`,
    label: `Carry on with ${wd.id}: ${wd.title}`,
    command: feature.open ? printAction(actions.next(slug)) : workCommand(verb, group, wd.id),
    kitCommand: kit("feature-resume", slug),
  };
}

/** Its command has `--confirm`, which is the user's to give. Never put it first, as the recommended one. */
export function reopenFeature(group: string, { id }: Wd): Choice {
  return {
    id: `reopen-${id}`,
    label: `Grant ${id} another try, past its block or repair cap`,
    command: printAction(actions.reopen(featureSlug(group, id))),
  };
}

export function draftDefinitions(group: string, label: string): Choice {
  return {
    id: "decompose",
    label,
    command: workCommand("decompose", group, "--template"),
    kitCommand: kit("work-decompose", group),
  };
}
