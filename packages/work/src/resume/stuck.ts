import { count } from "@peaks/text";
import type { Job } from "../jobs/job.js";
import { workCommand } from "../read.js";
import type { Choice } from "./menu.js";
import { kit, MAX_OPTIONS, menu, resumeFeature } from "./menu.js";
import type { Rule, Situation, StuckDispatch } from "./situation.js";

interface Case {
  evidence: StuckDispatch;
  /** The way on, where the evidence points to one. */
  recovery?: Choice;
  clear: Choice;
}

function examine(situation: Situation, { id, reason, dispatchedAt }: Job): Case {
  const { group, wds } = situation;
  const wd = wds.find((each) => each.id === id);
  const feature = wd && situation.feature(wd);
  const restart = {
    id: `start-${id}`,
    label: `Start ${id} again`,
    command: workCommand("start", group, id),
    kitCommand: `${kit("work-start", group)} ${id}`,
  };
  const neverBegan = reason === "user-stopped" && wd?.status === "SPECIFIED" && !feature;
  const partial = wd?.status === "IMPLEMENTING" && feature && resumeFeature(group, wd, feature);
  return {
    evidence: {
      id,
      dispatchedAt: dispatchedAt ?? null,
      reason: reason ?? "no result",
      status: wd?.status ?? "MISSING",
      featurePresent: feature !== undefined,
      cycles: feature?.cycles ?? 0,
    },
    recovery: neverBegan ? restart : partial || undefined,
    clear: {
      id: `clear-${id}`,
      label: `Clear the marker of ${id}${partial ? ", keeping its partial work" : ""}`,
      command: workCommand("dispatch", "clear", group, id),
    },
  };
}

/** Rule 0: a sub-agent was sent off and failed, or never reported. */
export const stuckDispatch: Rule = (situation) => {
  const cases = situation.stuck.map((job) => examine(situation, job));
  if (cases.length === 0) return undefined;
  const recoveries = cases.flatMap(({ recovery }) => recovery ?? []);
  const choices = [...recoveries, ...cases.map(({ clear }) => clear)].slice(0, MAX_OPTIONS - 1);
  const command = workCommand("dispatch", "stuck", situation.group);
  return {
    reason: `${count(cases.length, "dispatch marker")} stuck. Clear each once it is dealt with.`,
    markers: cases.map(({ evidence }) => evidence),
    options: menu(
      [...choices, { id: "investigate", label: "Investigate", command }],
      recoveries.length > 0,
    ),
  };
};
