import type { Classification, Kind, Obstacle, Outcome, Standing } from "@peaks/gates";
import {
  actions,
  classify,
  currentStep,
  describeWaiver,
  gapsIn,
  hasReached,
  standingOf,
} from "@peaks/gates";
import { statedVerdict } from "@peaks/gates/documents";
import { type GitStatus, isUnmerged, unappliedStash } from "@peaks/git";
import {
  goneCode,
  hasEnded,
  readSubject,
  restoredPath,
  type Subject,
  type Summary,
} from "@peaks/requests";
import { type Context, orAbsent, PeaksError } from "@peaks/runtime-fs";
import { type Action, firstLines, nameSome } from "@peaks/text";
import { type Left, whatIsLeft } from "./left.js";

/** What resume finds out about one request. */
export interface Assessment
  extends Omit<Classification, "gaps">,
    Partial<Pick<Standing, "step" | "status" | "why" | "repairCycle">> {
  outcome: Outcome | null;
  missingArtifacts: string[];
  staleArtifacts: string[];
  /** Those that outdate evidence come first. */
  changedFiles: string[];
  bypasses?: string[];
  /** The first of the tests that failed last time, or the like. */
  failure?: string[];
  /** Why the last gate refused, if nothing has moved since. */
  refusal?: string;
  /** Why it could not land. */
  returned?: string;
  /** Present during `implement`. */
  left?: Left;
  small?: boolean;
  /** The branch that it closed on, if its work has yet to reach the default branch. */
  unmerged?: string;
  /** A check is still running. */
  checking?: boolean;
  /** What the user has been asked, and has not answered. */
  questions?: string[];
  /** The other branch or the stash that has the work, or git's unfinished merge, with the command for that. */
  elsewhere?: Obstacle & { command: Action };
  warnings: string[];
  /** The root's git status, if it was read. */
  gitStatus?: GitStatus;
}

/** What an assessment holds where there is nothing to assess. */
export function blank(kind: Kind): Assessment {
  return {
    kind,
    gate: kind === "complete" ? "E" : null,
    point: null,
    state: null,
    outcome: null,
    missingArtifacts: [],
    staleArtifacts: [],
    changedFiles: [],
    warnings: [],
  };
}

/** What there is to say about an open request's evidence, short of judging it. */
function doubtsAbout(subject: Subject, { gate, gaps }: Classification): string[] {
  const { request, tree, code } = subject;
  const { evidence, state } = request;
  const silent = evidence
    .filter(({ spec }) => spec.form === "review" || spec.form === "report")
    .filter(({ missing, lines }) => !missing && !statedVerdict(lines))
    .map(({ path }) => path);
  const unsealed = evidence.length > 0 && hasReached(state, "rd", "qa-handoff") && !state.reviewed;
  // Such a stash may be anything, so it stops no gate. But an agent should not write it again.
  const stash = tree && state.base && !code.obstacle && unappliedStash(tree, state.base.since);
  // Until a copy is put back, its versions cannot be tried on files that have moved on.
  const gone = [...goneCode(subject)].flatMap(([path, version]) =>
    version !== undefined || request.isCopy ? path : [],
  );
  const wayBack = request.isCopy
    ? "Resuming"
    : `\`${actions.accept(request.id).with("--restore-code")}\``;
  return [
    gone.length > 0 &&
      `Its changes to ${nameSome(gone, 3)} are gone. ${wayBack} brings them back as peaks last recorded them.`,
    !!stash && `${stash.name}, made since this began, has changes to ${nameSome(stash.paths, 3)}.`,
    gaps.length > 0 && gate !== "B" && `State and files disagree about ${nameSome(gaps, 3)}.`,
    silent.length > 0 && `No verdict line in ${silent.join(", ")}.`,
    unsealed &&
      "The evidence has no seals. It is believed here, and checked in full at the next gate.",
    !tree && !request.home && "Proof needs git, and this project is not in a repository.",
  ].filter((warning) => warning !== false);
}

function unmergedBranch(ctx: Context, { request, code, base }: Subject): string | undefined {
  const { closed, landed } = request.state;
  const { branch, commit } = base ?? {};
  if (closed?.outcome !== "passed" || landed || !branch || !commit) return undefined;
  const paths = code.files.map(({ path }) => path);
  return orAbsent(() => isUnmerged(ctx, branch, commit, paths)) ? branch : undefined;
}

/** A request's standing, in the words of peaks-loop's resume. */
function assessSubject(ctx: Context, subject: Subject): Assessment {
  const { request, code, tree } = subject;
  const { state, blemishes, isCopy } = request;
  const standing = standingOf(request, code);
  // An abandoned request is shown at the step where it would go on.
  if (standing.status === "abandoned")
    Object.assign(standing, { step: currentStep(request, code), gaps: gapsIn(request, code) });
  const { step, status, why, outcome, questions, repairCycle, obstacle } = standing;
  const common = {
    step,
    status,
    why,
    repairCycle,
    gitStatus: tree?.status,
    bypasses: state.waivers.length > 0 ? state.waivers.map(describeWaiver) : undefined,
    warnings: blemishes.map(({ message }) => message),
  };
  if (outcome)
    return { ...blank("complete"), ...common, outcome, unmerged: unmergedBranch(ctx, subject) };

  const found = classify({
    type: state.type,
    states: state.roles,
    gaps: standing.gaps.map(({ evidence }) => evidence.spec.id),
    repair: standing.due === "repair",
  });
  const { gaps: claimed, ...place } = found;
  // A document that is outdated before its gate has seen it is outdated all the same.
  const gaps = standing.gaps.filter(
    ({ evidence }) =>
      claimed.includes(evidence.spec.id) || (!evidence.missing && evidence.spec.step === step),
  );
  const paths = (missing: boolean): string[] =>
    gaps
      .filter(({ evidence }) => !!evidence.missing === missing)
      .map(({ evidence: { path } }) => (isCopy ? restoredPath(request, path) : path));
  const changed = code.changes?.map(({ path }) => path) ?? [];
  return {
    ...{
      ...place,
      ...common,
      outcome: null,
      missingArtifacts: paths(true),
      staleArtifacts: paths(false),
    },
    changedFiles: [...new Set([...gaps.flatMap(({ files }) => files), ...changed])],
    failure: standing.failure?.detail
      ? firstLines(standing.failure.detail.split("\n"), 400)
      : undefined,
    refusal:
      state.refusal && !standing.failure && questions.length === 0
        ? `${state.refusal.codes.join(", ")}: ${state.refusal.message}`.slice(0, 200)
        : undefined,
    returned: state.returned?.cause.slice(0, 300),
    left: step === "implement" && !isCopy && !obstacle ? whatIsLeft(ctx.root, subject) : undefined,
    small: state.small || undefined,
    checking: request.isChecking || undefined,
    questions: questions.length > 0 ? questions : undefined,
    elsewhere: obstacle?.fix && code.obstacle && { ...code.obstacle, command: obstacle.fix },
    warnings: [...common.warnings, ...doubtsAbout(subject, found)],
  };
}

/** Reads a request whole and classifies it. One that cannot be read is `damaged`, unless it has ended. */
export async function assess(ctx: Context, summary: Summary): Promise<Assessment> {
  try {
    return assessSubject(ctx, await readSubject(ctx, summary));
  } catch (error) {
    if (!(error instanceof PeaksError)) throw error;
    const isOpen = !hasEnded(ctx.root, summary);
    const faults = [...summary.damage, ...(isOpen ? [] : summary.blemishes)];
    const warnings = (faults.length > 0 ? faults : [error]).map(({ message }) => message);
    if (isOpen) return { ...blank("damaged"), warnings };
    return {
      ...blank("complete"),
      outcome: summary.state.closed?.outcome ?? "unverified",
      warnings,
    };
  }
}
