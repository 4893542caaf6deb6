import { currentStep, type StepId } from "@peaks/gates";
import { evidenceFor, speaksOfFrontend } from "@peaks/gates/documents";
import {
  openRequests,
  type Request,
  type RequestRef,
  readSubject,
  readSummary,
  refuseCopy,
  requireRequest,
  type Target,
} from "@peaks/requests";
import { type Context, FORMAT_VERSION, type Report, writeJson } from "@peaks/runtime-fs";
import { scanArchetype } from "@peaks/scan";
import { action } from "@peaks/text";
import { idsOf } from "../format/terms.js";
import type { Dag } from "./dag.js";

/** A request by id, or by the OpenSpec change that it is linked to. */
type DagTarget = Target & { changeId?: string };

function nodesAt(
  { state: { type, small } }: Request,
  step: StepId,
  needsUi: boolean,
): Dag["nodes"] {
  const written = evidenceFor(type, small).filter((spec) => spec.step === step);
  if (step === "review") return written.map(({ id, title }) => ({ id, role: "rd", label: title }));
  if (step !== "plan" || written.length === 0) return [];
  return [
    { id: "rd-planning", role: "rd", label: "RD planning" },
    { id: "qa-test-cases", role: "qa", label: "QA test cases" },
    ...(needsUi ? [{ id: "ui", role: "ui", label: "UI design" }] : []),
  ];
}

function chooseRequest(ctx: Context, { changeId, ...target }: DagTarget): RequestRef {
  const isLinked = (ref: RequestRef): boolean =>
    ref.id === changeId || readSummary(ctx.root, ref).state.link?.changeId === changeId;
  const byChange = changeId !== undefined && !target.rid && !target.sessionId;
  const [linked, rival] = byChange ? openRequests(ctx.root).filter(isLinked) : [];
  return linked && !rival ? linked : requireRequest(ctx, target);
}

/** Works out which sub-agents can share a request's current step, and records the choice. */
export async function buildDag(
  ctx: Context,
  options: DagTarget,
): Promise<Report<Dag & { path: string }>> {
  const { request, code } = await readSubject(ctx, chooseRequest(ctx, options));
  refuseCopy(request);
  const { id: rid, state, dir } = request;
  const current = currentStep(request, code);
  // The PRD step has no sub-agents, so a caller who is there gets the plan step's.
  const step = current === "prd" ? "plan" : current;
  const { frontendOnly } = scanArchetype(ctx).data;
  const frontendKeywordHit = speaksOfFrontend(request.prd?.lines ?? []);
  const nodes = nodesAt(request, step, frontendOnly || frontendKeywordHit);
  const [dag, path] = [{ rid, step, nodes, edges: [] }, `${dir}/sc/slice-dag.json`];
  const subAgents = idsOf(nodes);
  const choice = { rid, type: state.type, frontendOnly, frontendKeywordHit, subAgents };
  writeJson(ctx.root, path, { version: FORMAT_VERSION, ...dag });
  writeJson(ctx.root, `${dir}/sc/swarm-plan.json`, { version: FORMAT_VERSION, ...choice });
  const next =
    nodes.length > 0 ? ["sub-agent", "dispatch", "--from-dag", path] : ["next", "--rid", rid];
  const early = `The PRD of ${rid} has not passed its gate. This is the plan step's DAG.`;
  return {
    data: { ...dag, path },
    warnings: step === current ? [] : [early],
    nextActions: [action("peaks", ...next)],
  };
}
