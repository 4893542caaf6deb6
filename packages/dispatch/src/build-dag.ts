import { evidenceFor } from "@peaks/artifacts";
import type { StepId } from "@peaks/gates";
import { section } from "@peaks/markdown";
import {
  openRequests,
  type Request,
  type RequestRef,
  readProof,
  requireRequest,
  type Target,
} from "@peaks/requests";
import {
  type Context,
  commandLine,
  FORMAT_VERSION,
  type Report,
  writeJson,
} from "@peaks/runtime-fs";
import { scanArchetype } from "@peaks/scan";
import type { Dag } from "./dag.js";
import { readSubject } from "./subject.js";

export interface BuiltDag extends Dag {
  path: string;
}

const frontendWords =
  /\b(pages?|components?|forms?|modals?|tables?|layouts?|styling|styles?)\b|页面|組件|组件|頁面|表单|表單|弹窗|彈窗|模态|对话框|表格|布局|佈局|样式|樣式/i;

function speaksOfFrontend({ documents }: Request): boolean {
  const lines = documents.prd?.lines ?? [];
  const beside = new Set(section(lines, "status"));
  const isAbout = ({ text }: { text: string }): boolean => !/^(# |- session:)/.test(text);
  return lines.some((line) => !beside.has(line) && isAbout(line) && frontendWords.test(line.text));
}

function nodesAt({ type }: Request, step: StepId, needsUi: boolean): Dag["nodes"] {
  const written = evidenceFor(type).filter((spec) => spec.step === step);
  if (step === "review") return written.map(({ id, title }) => ({ id, role: "rd", label: title }));
  if (step !== "plan" || written.length === 0) return [];
  return [
    { id: "rd-planning", role: "rd", label: "RD planning" },
    { id: "qa-test-cases", role: "qa", label: "QA test cases" },
    ...(needsUi ? [{ id: "ui", role: "ui", label: "UI design" }] : []),
  ];
}

function chooseRequest(
  ctx: Context,
  { changeId, ...target }: Target & { changeId?: string },
): RequestRef {
  const isLinked = (ref: RequestRef): boolean =>
    ref.id === changeId || readProof(ctx.root, ref).link?.changeId === changeId;
  const byChange = changeId !== undefined && !target.rid && !target.sessionId;
  const [linked, rival] = byChange ? openRequests(ctx.root).filter(isLinked) : [];
  return linked && !rival ? linked : requireRequest(ctx, target);
}

/** Works out which sub-agents can share a request's current step, and records the choice. */
export async function buildDag(
  ctx: Context,
  options: Target & { changeId?: string },
): Promise<Report<BuiltDag>> {
  const subject = await readSubject(ctx, chooseRequest(ctx, options));
  const { request } = subject;
  const { id: rid, type, dir } = request;
  // Nothing fans out for the PRD itself, so what can be meant there is the step after it.
  const step = subject.step === "prd" ? "plan" : subject.step;
  const { frontendOnly } = scanArchetype(ctx).data;
  const frontendKeywordHit = speaksOfFrontend(request);
  const nodes = nodesAt(request, step, frontendOnly || frontendKeywordHit);
  const [dag, path] = [{ rid, step, nodes, edges: [] }, `${dir}/sc/slice-dag.json`];
  const choice = {
    rid,
    type,
    frontendOnly,
    frontendKeywordHit,
    subAgents: nodes.map(({ id }) => id),
  };
  writeJson(ctx.root, path, { version: FORMAT_VERSION, ...dag });
  writeJson(ctx.root, `${dir}/sc/swarm-plan.json`, { version: FORMAT_VERSION, ...choice });
  const next =
    nodes.length > 0 ? ["sub-agent", "dispatch", "--from-dag", path] : ["next", "--rid", rid];
  return {
    data: { ...dag, path },
    warnings:
      step === subject.step
        ? []
        : [`The PRD of ${rid} has not passed its gate. This is the plan step's DAG.`],
    nextActions: [commandLine("peaks", ...next)],
  };
}
