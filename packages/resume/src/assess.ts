import { statedVerdict } from "@peaks/artifacts";
import {
  currentStep,
  gapsBefore,
  hasReached,
  issuedVerdict,
  type Outcome,
  outcomeOf,
  outdatedBy,
  repairStatus,
  type StepId,
} from "@peaks/gates";
import type { Status } from "@peaks/git";
import {
  codeOf,
  findHandoff,
  noCode,
  openWorkbench,
  type Request,
  readRequest,
  type Summary,
} from "@peaks/requests";
import { attempt, type Context, findWorkTree, nameSome, PeaksError } from "@peaks/runtime-fs";
import { statesOf } from "./choose.js";
import { type Classification, classify } from "./classify.js";

/** What resume finds out about one request. */
export interface Assessment extends Omit<Classification, "gaps"> {
  type: Summary["type"];
  step?: StepId;
  outcome: Outcome | null;
  missingArtifacts: string[];
  staleArtifacts: string[];
  /** Those that outdate evidence come first. */
  changedFiles: string[];
  repairCycle?: number;
  bypasses?: string[];
  warnings: string[];
  /** The root's git status, if it was read. */
  status?: Status;
}

function warningsAbout(request: Request, { gate, kind }: Classification, gaps: string[]): string[] {
  const silent = request.evidence.filter(
    ({ spec, missing, lines }) =>
      !missing && (spec.form === "review" || spec.form === "report") && !statedVerdict(lines),
  );
  const unsealed =
    hasReached(request, "rd", "qa-handoff") &&
    request.evidence.length > 0 &&
    !request.proof.reviewed;
  return [
    gaps.length > 0 && gate !== "B" && `State and files disagree about ${nameSome(gaps, 3)}.`,
    kind !== "complete" &&
      silent.length > 0 &&
      `No verdict line in ${silent.map(({ path }) => path).join(", ")}.`,
    kind !== "complete" &&
      unsealed &&
      "The evidence has no seals. It is believed here, and checked in full at the next gate.",
  ].filter((warning) => warning !== false);
}

async function assessSound(ctx: Context, request: Request, handoff: boolean): Promise<Assessment> {
  const { proof, type } = request;
  // A closed request never goes stale, so the working tree has nothing to add.
  const bench =
    findWorkTree(ctx.root) && !(handoff && proof.closed)
      ? await openWorkbench(ctx, request)
      : undefined;
  const code = bench ? codeOf(request, bench) : noCode;
  const all = handoff ? [] : gapsBefore("handoff", request, code);
  const { gaps: ids, ...found } = classify({
    type,
    handoff,
    states: statesOf(request),
    gaps: all.map(({ evidence }) => evidence.spec.id),
    repair: issuedVerdict(request)?.decision === "repair",
  });
  const gaps = ids.flatMap((id) => all.filter(({ evidence }) => evidence.spec.id === id));
  const paths = (why: string): string[] =>
    gaps.filter((gap) => gap.why === why).map(({ evidence }) => evidence.path);
  const causes = gaps.flatMap(({ evidence }) => outdatedBy(evidence, request, code).files);
  const changes = (!handoff && code.changes()) || [];
  const unprovable = !bench && !proof.closed;
  return {
    ...found,
    type,
    step: handoff ? "done" : currentStep(request, code),
    outcome: handoff ? (unprovable ? "unverified" : outcomeOf(request, code)) : null,
    missingArtifacts: paths("missing"),
    staleArtifacts: paths("outdated"),
    changedFiles: [...new Set([...causes, ...changes.map(({ path }) => path)])],
    repairCycle: repairStatus(request).cycleCount || undefined,
    bypasses:
      proof.waivers.length > 0
        ? proof.waivers.map(({ message, reason }) => `${message} Waived: ${reason}`)
        : undefined,
    warnings: [
      ...warningsAbout(
        request,
        { ...found, gaps: ids },
        gaps.map(({ evidence }) => evidence.spec.id),
      ),
      ...(unprovable && !handoff
        ? ["Proof needs git, and this project is not in a repository."]
        : []),
    ],
    status: bench?.tree.status(),
  };
}

/** Reads a request whole and classifies it. Whatever cannot be read makes it `damaged`. */
export async function assess(ctx: Context, summary: Summary): Promise<Assessment> {
  const handoff = attempt(() => findHandoff(ctx.root, summary));
  const unreadable = (errors: PeaksError[]): Assessment => {
    const ended = typeof handoff === "string";
    const { gaps: _, ...found } = classify({
      type: summary.type,
      states: {},
      handoff: ended,
      damaged: true,
    });
    const empty = { missingArtifacts: [], staleArtifacts: [], changedFiles: [] };
    return {
      ...found,
      ...empty,
      type: summary.type,
      outcome: ended ? "unverified" : null,
      warnings: errors.map(({ message }) => message),
    };
  };
  if (handoff instanceof PeaksError) return unreadable([handoff]);
  if (summary.damage.length > 0) return unreadable(summary.damage);
  try {
    return await assessSound(ctx, readRequest(ctx.root, summary), handoff !== undefined);
  } catch (error) {
    if (error instanceof PeaksError) return unreadable([error]);
    throw error;
  }
}
