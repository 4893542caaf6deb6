import { posix } from "node:path";
import { type Obstacle, type Point, placeOf, type StepId, steps, stepsFor } from "@peaks/gates";
import { describeVerdict } from "@peaks/git";
import { type Action, age, count, layoutBriefing, type Row } from "@peaks/text";
import type { Resume } from "./detect.js";
import { describeItems } from "./left.js";

type Briefed = Resume<Action | string>;

function title({ kind, requestId, title, type, outcome }: Briefed): string {
  if (kind === "fresh") return "No request is open.";
  const name = title === requestId ? `${requestId} (${type})` : `${title} (${requestId}, ${type})`;
  if (kind === "complete") return `Complete, ${outcome}: ${name}`;
  return kind === "damaged" ? `Damaged: ${name}` : name;
}

const stepOfPoint: Record<Point, StepId> = {
  "rd-planning": "plan",
  "qa-test-cases": "plan",
  "rd-implementation": "implement",
  "rd-repair": "implement",
  "rd-review-fanout": "review",
  "rd-perf-baseline": "review",
  "qa-validation": "qa",
  "qa-execution": "qa",
  "txt-handoff": "handoff",
};

function progressRows({ type, small, step, state, gate, point, repairCycle }: Briefed): Row[] {
  if (!type || !step || step === "done") return [];
  const isBefore = (one: StepId, other: StepId): boolean =>
    steps.indexOf(one) < steps.indexOf(other);
  const passed = stepsFor(type, small).filter((each) => isBefore(each, step));
  // The point follows the recorded states. The step also knows what the gates have yet to see.
  const lead = point && isBefore(step, stepOfPoint[point]) ? "before " : "";
  const place = gate ? `${lead}gate ${gate}, ${point}` : `in flight, ${state}`;
  return [
    ["Done", passed.join(", ") || "nothing yet"],
    ["Next", `${step} (${place})${repairCycle ? `, repair cycle ${repairCycle}` : ""}`],
  ];
}

function placeOfWork(obstacle: Obstacle): string {
  return `${"unfinished" in obstacle ? "Git is" : "Not here, but"} ${placeOf(obstacle).place}.`;
}

function rows(resume: Briefed, now: Date): Row[] {
  const { checkpoint, stoppedAt, changedFiles, omitted, stalledResumes } = resume;
  const names = (paths: string[]): string =>
    paths.map((path) => path.split("/").slice(3).join("/") || posix.basename(path)).join(", ");
  const others = resume.others.map(
    ({ requestId, kind, worktree, takenBy }) =>
      `${requestId} (${takenBy ? `with ${takenBy}` : `${kind}${worktree ? `, in ${worktree}` : ""}`})`,
  );
  return [
    [resume.paused ? "Paused" : "Stopped", stoppedAt && age(new Date(stoppedAt), now)],
    [
      "Files",
      resume.inSafetyCopy &&
        `Gone from ${resume.returnsTo ?? "this checkout"}. Resuming puts them back from the safety copy.`,
    ],
    ["From", resume.from && `${resume.from.by}, ${age(new Date(resume.from.at), now)}`],
    ["With", resume.takenBy && `${resume.takenBy}, by the last sync.`],
    ["Branch", resume.unmerged && `${resume.unmerged} is not merged.`],
    ["Both", resume.diverged],
    ["Returned", resume.returned],
    ["Work", resume.elsewhere && [placeOfWork(resume.elsewhere), resume.elsewhere.command]],
    ["Asks", resume.questions],
    ["Running", resume.checking && "A check, which `peaks advance` waits for."],
    ["Failed", resume.status === "failing" && [resume.why ?? [], resume.failure ?? []].flat()],
    ["Refused", resume.refusal],
    ["Tests", resume.left && describeItems(resume.left)],
    ["Untouched", resume.left?.untouched?.join(", ")],
    ["Note", checkpoint?.note],
    ["Plan", checkpoint?.currentPlan],
    ["Todo", checkpoint?.todoState],
    ["Questions", checkpoint?.openQuestions],
    ["Decided", checkpoint?.recentDecisions],
    ...progressRows(resume),
    ["Missing", names(resume.missingArtifacts)],
    ["Outdated", names(resume.staleArtifacts)],
    [
      "Changed",
      changedFiles.length > 0 &&
        `${count(changedFiles.length + (omitted?.changedFiles ?? 0), "file")}: ${changedFiles.join(", ")}`,
    ],
    ["Git", resume.worktrees.map(describeVerdict)],
    ["Bypassed", resume.bypasses],
    ["Stalled", stalledResumes ? `No progress in the last ${stalledResumes} resumes.` : null],
    ["Also open", others.join(", ") + (omitted?.others ? ` and ${omitted.others} more` : "")],
  ];
}

/** The briefing for a person: 80 columns wide, and at most `maxLines` long. `more` rows follow its own. */
export function briefing(
  resume: Briefed,
  now: Date,
  maxLines?: number,
  more: readonly Row[] = [],
): string[] {
  const lines = layoutBriefing(
    { title: title(resume), rows: [...rows(resume, now), ...more], options: resume.options },
    maxLines,
  );
  return resume.kind === "fresh" && lines.length === 1
    ? ['fresh: no open work. Begin with `peaks start "<title>"`.']
    : lines;
}
