import type { Classification, Gap, Kind, Outcome, StepId } from "@peaks/gates";
import {
  classify,
  currentStep,
  gapsBefore,
  hasReached,
  issuedVerdict,
  outcomeOf,
  outdatedBy,
  repairStatus,
} from "@peaks/gates";
import { statedVerdict } from "@peaks/gates/documents";
import type { Status } from "@peaks/git";
import type { Request, Summary, Workbench } from "@peaks/requests";
import {
  codeOf,
  findHandoff,
  hasEnded,
  noCode,
  openWorkbench,
  readProof,
  readRequest,
} from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { findWorkTree, orWarn, PeaksError } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { statesOf } from "./choose.js";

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

const NO_GIT = "Proof needs git, and this project is not in a repository.";

/** What an assessment holds where there is nothing to assess. */
export function blank(kind: Kind): Omit<Assessment, "type"> {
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
function doubtsAbout(request: Request, { gate, gaps }: Classification): string[] {
  const { evidence, proof } = request;
  const silent = evidence
    .filter(({ spec }) => spec.form === "review" || spec.form === "report")
    .filter(({ missing, lines }) => !missing && !statedVerdict(lines))
    .map(({ path }) => path);
  const unsealed =
    evidence.length > 0 && hasReached(request, "rd", "qa-handoff") && !proof.reviewed;
  return [
    gaps.length > 0 && gate !== "B" && `State and files disagree about ${nameSome(gaps, 3)}.`,
    silent.length > 0 && `No verdict line in ${silent.join(", ")}.`,
    unsealed &&
      "The evidence has no seals. It is believed here, and checked in full at the next gate.",
  ].filter((warning) => warning !== false);
}

/** The repair cycle and the waivers, which show for good. */
function history(request: Request): Pick<Assessment, "repairCycle" | "bypasses"> {
  const bypasses = request.proof.waivers.map(
    ({ message, reason }) => `${message} Waived: ${reason}`,
  );
  return {
    repairCycle: repairStatus(request).cycleCount || undefined,
    bypasses: bypasses.length > 0 ? bypasses : undefined,
  };
}

async function benchOf(ctx: Context, request: Request): Promise<Workbench | undefined> {
  return findWorkTree(ctx.root) ? openWorkbench(ctx, request) : undefined;
}

async function assessComplete(ctx: Context, request: Request): Promise<Assessment> {
  const { closed } = request.proof;
  // A closed request never goes stale, so the working tree has nothing to add.
  const bench = closed ? undefined : await benchOf(ctx, request);
  return {
    ...blank("complete"),
    type: request.type,
    step: "done",
    outcome: bench ? outcomeOf(request, codeOf(request, bench)) : (closed?.outcome ?? "unverified"),
    ...history(request),
    status: bench?.tree.status(),
  };
}

async function assessOpen(ctx: Context, request: Request): Promise<Assessment> {
  const { type } = request;
  const bench = await benchOf(ctx, request);
  const code = bench ? codeOf(request, bench) : noCode;
  const unwritten = gapsBefore("handoff", request, code);
  const found = classify({
    type,
    states: statesOf(request),
    gaps: unwritten.map(({ evidence }) => evidence.spec.id),
    repair: issuedVerdict(request)?.decision === "repair",
  });
  const { gaps: claimed, ...place } = found;
  const gaps = claimed.flatMap((id) => unwritten.filter(({ evidence }) => evidence.spec.id === id));
  const paths = (why: Gap["why"]): string[] =>
    gaps.filter((gap) => gap.why === why).map(({ evidence }) => evidence.path);
  const causes = gaps.flatMap(({ evidence }) => outdatedBy(evidence, request, code).files);
  const changed = code.changes()?.map(({ path }) => path) ?? [];
  return {
    ...place,
    type,
    step: currentStep(request, code),
    outcome: null,
    missingArtifacts: paths("missing"),
    staleArtifacts: paths("outdated"),
    changedFiles: [...new Set([...causes, ...changed])],
    ...history(request),
    warnings: [...doubtsAbout(request, found), ...(bench ? [] : [NO_GIT])],
    status: bench?.tree.status(),
  };
}

/** A request that cannot be read whole is `damaged`, unless it has ended. A recorded outcome stays. */
function assessUnreadable(root: string, summary: Summary, errors: PeaksError[]): Assessment {
  const warnings = errors.map(({ message }) => message);
  const { type } = summary;
  if (!hasEnded(root, summary)) return { ...blank("damaged"), type, warnings };
  const closed = orWarn(warnings, () => readProof(root, summary))?.closed;
  return { ...blank("complete"), type, outcome: closed?.outcome ?? "unverified", warnings };
}

/** Reads a request whole and classifies it. */
export async function assess(ctx: Context, summary: Summary): Promise<Assessment> {
  if (summary.damage.length > 0) return assessUnreadable(ctx.root, summary, summary.damage);
  try {
    const assessor = findHandoff(ctx.root, summary) ? assessComplete : assessOpen;
    return await assessor(ctx, readRequest(ctx.root, summary));
  } catch (error) {
    if (error instanceof PeaksError) return assessUnreadable(ctx.root, summary, [error]);
    throw error;
  }
}
