import type { Blocker } from "../outside.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import { describeBlocker } from "../readiness.js";
import type { Choice } from "./menu.js";
import { kit, menu, showStatus } from "./menu.js";
import type { Rule, Situation } from "./situation.js";

const MAX_BLOCKERS = 3;

const kitCommands: Record<string, (ref: string, wd: Wd) => string> = {
  spec: (ref, wd) => kit("spec-author", ref, wd.title),
  adr: (ref) => kit("architect", ref),
  kb: (ref) => kit("research", ref),
};

function remedy({ group }: Situation, blocker: Blocker, wd: Wd): Choice {
  const { type, ref, file, state, reason } = blocker;
  const id = `${type}:${ref}`;
  if (file) {
    const wanted =
      state && type !== "kb" ? ` with ${type === "adr" ? "status" : "state"} ${state}` : "";
    const label = `Write ${file}${wanted}${type === "spec" ? ", and register it" : ""}`;
    return { ...showStatus(group, label), id, kitCommand: kitCommands[type]?.(ref, wd) };
  }
  if (type === "group" && blocker.cause === "unfinished") {
    return { id, label: `Finish group ${ref} first`, command: workCommand("resume", ref) };
  }
  return { ...showStatus(group, `${ref}: ${reason}`), id };
}

/** Rule 7: everything left is BLOCKED. A blocker that is itself a BLOCKED WD comes last. */
export const allBlocked: Rule = (situation) => {
  const open = situation.free.filter(({ status }) => status !== "COMPLETE");
  if (open.length === 0) return undefined;
  const distinct = new Map<string, { blocker: Blocker; wd: Wd }>();
  for (const wd of open) {
    for (const blocker of wd.blockers) {
      const key = blocker.cause === "cycle" ? blocker.reason : `${blocker.type}:${blocker.ref}`;
      if (!distinct.has(key)) distinct.set(key, { blocker, wd });
    }
  }
  const isKnockOn = ({ cause }: Blocker): number => Number(cause === "blocked");
  const ranked = [...distinct.values()].sort((a, b) => isKnockOn(a.blocker) - isKnockOn(b.blocker));
  const choices = ranked
    .slice(0, MAX_BLOCKERS)
    .map(({ blocker, wd }) => remedy(situation, blocker, wd));
  return {
    reason: "Everything that is left is blocked.",
    options: menu(choices.length > 1 ? choices : [...choices, showStatus(situation.group)]),
    others: ranked.slice(MAX_BLOCKERS).map(({ blocker }) => describeBlocker(blocker)),
  };
};
