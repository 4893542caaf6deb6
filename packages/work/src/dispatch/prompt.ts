import { actions, prdPath } from "@peaks/gates";
import type { EvidenceId } from "@peaks/gates/documents";
import { standingRules } from "@peaks/memory";
import type { Request } from "@peaks/requests";
import { type Context, exists } from "@peaks/runtime-fs";
import { currentMode, type Session } from "@peaks/session";
import { present } from "@peaks/text";
import type { Job } from "../jobs/job.js";

/** A call for the calling agent to run. Hosts without an `Agent` tool map it to their own. */
export interface ToolCall {
  name: "Agent";
  args: { description: string; prompt: string };
}

const RULES_CHARACTERS = 1500;

/** The call that starts a sub-agent, with the project's standing rules. Lines that are `false` or absent are left out. */
export function agentCall(
  ctx: Context,
  description: string,
  lines: readonly (string | false | undefined)[],
): ToolCall {
  const rules = standingRules(ctx, RULES_CHARACTERS);
  const prompt = [...lines, rules !== "" && `\nThis project's standing rules:\n${rules}`]
    .filter((line) => typeof line === "string")
    .join("\n");
  return { name: "Agent", args: { description, prompt } };
}

interface Brief {
  instructions: string;
  /** The evidence that it writes, as far as the request's type has it. */
  writes?: readonly EvidenceId[];
  /** A file under the session folder that it writes, and that no gate reads. */
  draft?: string;
  changesCode?: true;
}

const REVIEW_FORM =
  "Name the changed files that you examined. List findings as `- [HIGH] src/a.ts:42 — what is wrong` (CRITICAL, HIGH, MED or LOW), and end with a line `verdict: pass`, `verdict: warn` or `verdict: block`.";

const briefs: Record<string, Brief> = {
  prd: {
    instructions:
      "Fill in the PRD: its goals, and acceptance criteria that QA can try one by one. Leave its Status section alone.",
  },
  ui: {
    instructions:
      "Draft the design: layout, states (empty, loading, error) and the project's own components and tokens to use.",
    draft: "ui/design-draft.md",
  },
  "rd-planning": {
    instructions:
      "Read the code involved and plan the change: the approach, why this one, and each file under `## Scope`. For a bug, give `## Root cause` and `## Fix approach`.",
    writes: ["plan", "bug-analysis"],
  },
  "qa-test-cases": {
    instructions:
      "Write a test case for every acceptance id in the PRD, on a line that has the id and the name of each test in backticks, with its input and expected result. Cover the failure cases too.",
    writes: ["test-cases"],
  },
  rd: {
    instructions:
      "Implement the plan in small steps: one failing test, then the least code that passes it. Change nothing that was not asked for.",
    changesCode: true,
  },
  "code-review": {
    instructions: `Review the diff as a stranger would: is it correct, tested, and no more than was asked? ${REVIEW_FORM}`,
    writes: ["code-review"],
  },
  "security-review": {
    instructions: `Follow outside input through the diff: injection, access control, secrets and new dependencies. ${REVIEW_FORM}`,
    writes: ["security-review"],
  },
  "perf-baseline": {
    instructions: `Measure what the change costs on large input, or say why it cannot matter. ${REVIEW_FORM}`,
    writes: ["perf-baseline"],
  },
  qa: {
    instructions: `Try each acceptance item for real. In the test report write a line such as \`- A1: pass\` (or fail, blocked, unverified) for each, then \`verdict: pass\`, \`return-to-rd\` or \`blocked\`. Only what you saw work is a pass. In the findings files: ${REVIEW_FORM}`,
    writes: ["test-report", "security-findings", "performance-findings"],
  },
};

const byName = new Map(Object.entries(briefs));

/** What a role stands for at a step where it has a narrower job. */
const atStep = new Map([
  ["rd at plan", "rd-planning"],
  ["qa at plan", "qa-test-cases"],
  ["rd at review", "code-review"],
]);

/** What a sub-agent is told: by its node's id if peaks knows that, else by its role. */
function briefFor({ id, role, step }: Job): Brief {
  const name = role.toLowerCase().replace(/^peaks-/, "");
  const key = id.includes("-") && byName.has(id) ? id : (atStep.get(`${name} at ${step}`) ?? name);
  return byName.get(key) ?? { instructions: "Do the task below.", changesCode: true };
}

const LIMITS =
  "You are a sub-agent. Do not set presence, start a workspace, advance or transition the request, commit, or ask the user. If you cannot go on, stop and say why. End with a few lines on what you did.";

/** The prompt's lines on which of a request's files to read, and which to write. */
function fileLines(root: string, request: Request, job: Job, brief: Brief): string[] {
  const { dir, evidence } = request;
  const due = evidence.filter(({ spec, required }) => required && brief.writes?.includes(spec.id));
  const write = present(
    job.role === "prd" && prdPath(request),
    ...due.map(({ path }) => path),
    brief.draft && `${dir}/${brief.draft}`,
  );
  const plans = evidence.flatMap(({ spec, missing, path }) =>
    spec.step === "plan" && !missing ? path : [],
  );
  const background = [prdPath(request), `${dir}/rd/project-scan.md`, ...plans];
  const read = background.filter((path) => !write.includes(path) && exists(root, path));
  const listed = (title: string, paths: readonly string[]): string[] =>
    paths.length > 0 ? [title, ...paths.map((path) => `- ${path}`)] : [];
  const hasDiff = job.step === "review" || job.step === "qa";
  return [
    ...listed("Read:", read),
    ...(hasDiff ? [`The change: \`${actions.diff(request.id)}\``] : []),
    ...listed("Write, leaving no <placeholder>:", write),
  ];
}

/** The call for one job. Its prompt stands alone, as a sub-agent knows nothing of its caller. */
export function toolCallFor(ctx: Context, session: Session, job: Job, request?: Request): ToolCall {
  const brief = briefFor(job);
  return agentCall(ctx, `${job.label ?? job.id}${request ? ` for ${request.id}` : ""}`, [
    `Your role is ${job.role}. ${brief.instructions}`,
    job.prompt && `\nTask: ${job.prompt}`,
    "",
    `Project: ${ctx.root} (paths below are relative to it)`,
    request && `Request: ${request.id} (${request.title})`,
    request && `Type: ${request.state.type}`,
    `Session: ${session.id}`,
    `Mode: ${currentMode(ctx) ?? request?.state.work?.mode ?? "assisted"}`,
    ...(request ? fileLines(ctx.root, request, job, brief) : []),
    "",
    brief.changesCode ? LIMITS : `${LIMITS} Change no source file.`,
  ]);
}
