import { commandLine, count } from "@peaks/text";
import { featureSlug } from "../format/ids.js";
import type { Status } from "../format/lifecycle.js";
import { workCommand } from "../read.js";
import type { Wd } from "../readiness.js";
import { allBlocked } from "./blockers.js";
import type { Choice } from "./menu.js";
import { draftDefinitions, kit, menu, reopenFeature, resumeFeature, showStatus } from "./menu.js";
import type { Route, Rule, Situation } from "./situation.js";
import { stuckDispatch } from "./stuck.js";

const having = (wds: readonly Wd[], ...statuses: Status[]): Wd[] =>
  wds.filter(({ status }) => statuses.includes(status));

function newestFirst({ lastActivity }: Situation, wds: readonly Wd[]): Wd[] {
  const times = wds.map((wd) => ({ wd, at: lastActivity(wd) }));
  return times.sort((a, b) => b.at - a.at).map(({ wd }) => wd);
}

const noDefinitions: Rule = ({ group, wds }) => {
  if (wds.length > 0) return undefined;
  const add = { id: "add", label: "Add them one at a time", command: workCommand("add", "--help") };
  return {
    reason: "The group has no work definitions yet.",
    options: menu([draftDefinitions(group, "Split the goal into work definitions"), add]),
  };
};

const underWay =
  (status: Status, among: "wds" | "free"): Rule =>
  (situation) => {
    const { group, feature } = situation;
    const wds = newestFirst(situation, having(situation[among], status).filter(feature));
    const choices = wds.slice(0, 3).flatMap((wd) => {
      const found = feature(wd);
      return found ? resumeFeature(group, wd, found) : [];
    });
    if (choices.length === 0) return undefined;
    return {
      reason: `${count(wds.length, "WD")} ${status}.`,
      options: menu([...choices, showStatus(group)]),
      others: wds.slice(1).map(({ id }) => id),
    };
  };

const begunElsewhere: Rule = ({ group, free }) => {
  const [wd, ...others] = having(free, "SPECIFYING", "IMPLEMENTING");
  if (!wd) return undefined;
  const before = wd.stage === "SPECIFYING" ? "DRAFT" : "SPECIFIED";
  const replan = {
    id: "replan",
    label: `Nobody has it: set ${wd.id} back to ${before}`,
    command: workCommand("claim", group, wd.id, wd.stage, before),
  };
  return {
    reason: `${wd.id} is ${wd.status} with no request here. It was likely begun elsewhere.`,
    options: menu([showStatus(group, `Look for a pull request or branch for ${wd.id}`), replan]),
    others: others.map(({ id }) => id),
  };
};

function pick(verb: "plan" | "start", group: string, which: string, label: string): Choice {
  return {
    id: `${verb}-${which}`,
    label,
    command: workCommand(verb, group, which),
    kitCommand: `${kit(`work-${verb}`, group)} ${which}`,
  };
}

const someSpecified: Rule = ({ group, free, stopped, waitsForMerge }) => {
  const specified = having(free, "SPECIFIED");
  if (specified.length === 0) return undefined;
  const reason = `${count(specified.length, "WD")} SPECIFIED`;
  const able = specified.filter((wd) => !stopped.includes(wd));
  const retries = specified
    .filter((wd) => stopped.includes(wd))
    .map((wd) => reopenFeature(group, wd));
  if (able.length === 0) {
    const id = specified[0]?.id ?? "";
    const command = commandLine("peaks", "log", "--rid", featureSlug(group, id));
    const why = { id: "log", label: `See what stopped ${id}`, command };
    const plan =
      having(free, "READY").length > 0 ? [pick("plan", group, "next", "Plan another")] : [];
    return {
      reason: `${reason}, stopped by a block or the repair cap.`,
      options: menu([...plan, why, ...retries]),
    };
  }
  if (able.every(waitsForMerge)) {
    const label = "Merge the finished work first";
    const merge = { id: "merge", label, command: workCommand("unmerged", group) };
    return {
      reason: `${reason}, waiting for a merge.`,
      options: menu([merge, showStatus(group), ...retries]),
    };
  }
  const run = {
    id: "run",
    label: "Run them side by side",
    command: workCommand("run", group),
    kitCommand: kit("work-run", group),
  };
  return {
    reason: `${reason}.`,
    options: menu([
      pick("start", group, "next", "Start the next one"),
      pick("start", group, "all", "Start them all, one by one"),
      run,
      ...retries,
    ]),
  };
};

const someReady: Rule = ({ group, free }) => {
  const ready = having(free, "READY");
  if (ready.length === 0) return undefined;
  return {
    reason: `${count(ready.length, "WD")} READY.`,
    options: menu([
      pick("plan", group, "next", "Plan the next one"),
      pick("plan", group, "all", "Plan them all"),
    ]),
  };
};

const allComplete: Rule = (situation) => {
  const { group, wds } = situation;
  if (wds.some(({ status }) => status !== "COMPLETE")) return undefined;
  const [last] = newestFirst(situation, wds.toReversed());
  const slug = featureSlug(group, last?.id ?? "");
  const hasLog = last && situation.feature(last)?.request;
  const retro = {
    id: "retro",
    label: `Look back on ${last?.id}, the last to finish`,
    command: hasLog ? commandLine("peaks", "log", "--rid", slug) : workCommand("status", group),
    kitCommand: kit("feature-retro", slug),
  };
  const create = {
    id: "create",
    label: "Begin another group",
    command: workCommand("create", "--help"),
    kitCommand: kit("work", "<goal>"),
  };
  return { reason: "Every WD is COMPLETE.", options: menu([retro, create]) };
};

/** A rule's number is its place here. */
const rules: readonly Rule[] = [
  stuckDispatch,
  noDefinitions,
  underWay("SPECIFYING", "wds"),
  underWay("IMPLEMENTING", "free"),
  begunElsewhere,
  someSpecified,
  someReady,
  allBlocked,
  allComplete,
];

/** What to offer next: the first rule that matches. */
export function route(situation: Situation): Route {
  for (const [rule, apply] of rules.entries()) {
    const found = apply(situation);
    if (found) return { rule, ...found };
  }
  const { group } = situation;
  const command = workCommand("orchestrator", "status", group);
  return {
    rule: null,
    reason: "The orchestrator has all that is left.",
    options: menu([{ id: "orchestrator", label: "Show the run", command }, showStatus(group)]),
  };
}
