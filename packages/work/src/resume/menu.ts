import { actions, printAction } from "@peaks/gates";
import type { Option } from "@peaks/text";
import type { Feature } from "../features.js";
import { dependencyKey } from "../format/definition.js";
import { featureSlug } from "../format/terms.js";
import type { Blocker, Wd } from "../group.js";
import { workCommand } from "../place.js";

export interface WorkOption extends Option {
  /** If the way on is to write a file, the label names it, and this is `work status` to check it. */
  command: string;
  /** The same choice as a slash command of the kit. */
  kitCommand?: string;
}

export type Choice = Omit<WorkOption, "recommended">;

export function choice(id: string, label: string, command: string, kitCommand?: string): Choice {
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

/** Carries on with a WD that is under way. If its request is not open, `plan` or `start` sees to that. */
export function resumeFeature(group: string, wd: Wd, feature?: Feature): Choice {
  const slug = featureSlug(group, wd.id);
  const verb = wd.stage === "SPECIFYING" ? "plan" : "start";
  const label = `Carry on with ${wd.id}: ${wd.title}`;
  const command = feature?.open ? printAction(actions.next(slug)) : workCommand(verb, group, wd.id);
  return choice(`resume-${wd.id}`, label, command, kit("feature-resume", slug));
}

/** Its command has `--confirm`, which is the user's to give. Never put it first, as the recommended one. */
export function reopenFeature(group: string, { id }: Wd): Choice {
  const label = `Grant ${id} another try, past its block or repair cap`;
  return choice(`reopen-${id}`, label, printAction(actions.reopen(featureSlug(group, id))));
}

export function draftDefinitions(group: string, label: string): Choice {
  const command = workCommand("decompose", group, "--template");
  return choice("decompose", label, command, kit("work-decompose", group));
}

/** `work plan` or `work start`, for `next`, `all` or the id of a WD. */
export function takeUp(
  verb: "plan" | "start",
  group: string,
  which: string,
  label: string,
): Choice {
  const kitCommand = `${kit(`work-${verb}`, group)} ${which}`;
  return choice(`${verb}-${which}`, label, workCommand(verb, group, which), kitCommand);
}

/** What would meet a WD's blocker. */
export function remedy(group: string, blocker: Blocker, wd: Wd): Choice {
  const { type, ref, file, state, reason } = blocker;
  const [id, status] = [dependencyKey(blocker), workCommand("status", group)];
  if (type === "group" && blocker.cause === "unfinished") {
    return choice(id, `Finish group ${ref} first`, workCommand("resume", ref));
  }
  if (!file) return choice(id, `${ref}: ${reason}`, status);
  const write = (key: string): string => `Write ${file}${state ? ` with ${key} ${state}` : ""}`;
  if (type === "kb") return choice(id, `Write ${file}`, status, kit("research", ref));
  if (type === "adr") return choice(id, write("status"), status, kit("architect", ref));
  return choice(
    id,
    `${write("state")}, and register it`,
    status,
    kit("spec-author", ref, wd.title),
  );
}
