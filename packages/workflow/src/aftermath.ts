import { cycleLimit, type Gate, type RequestState, type StepId } from "@peaks/gates";
import { isRootImage } from "@peaks/gates/documents";
import { keepCopy, type Request, type Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import {
  ownSession,
  readRecord,
  saveCheckpoint,
  updateRecord,
  writePresence,
} from "@peaks/session";
import { nameSome } from "@peaks/text";
import { type Addition, followUp, tellLinks } from "./links.js";

/** The name that presence gives to where the work is. */
function presenceGate({ cycles }: RequestState, step: StepId): string {
  if (step === "done" || step === "prd") return step;
  if (cycles > 0) return `repair-cycle-${cycles}`;
  return step === "plan" || step === "review" ? "swarm-fan-out" : "swarm-converged";
}

async function markProgress(
  ctx: Context,
  { request, tree }: Subject,
  step: StepId,
): Promise<Addition> {
  const { id, session, state } = request;
  if (readRecord(ctx.root, session).pause)
    await updateRecord(ctx, session, () => ({ pause: undefined }));
  if (ownSession(ctx)?.dir === session.dir)
    await writePresence(ctx, session, { gate: presenceGate(state, step) });
  const { warnings } = await saveCheckpoint(
    ctx,
    session,
    { reason: "artifact-written" },
    { requestId: id, step, status: tree?.status },
  );
  return { warnings };
}

function rootImages({ code }: Subject): Addition {
  const images = (code.changes ?? [])
    .filter(({ path, status }) => status === "added" && isRootImage(path))
    .map(({ path }) => path);
  return {
    warnings: images.length > 0 ? [`New images in the project root: ${nameSome(images)}.`] : [],
  };
}

/** Says so if the project allows more cycles than it did when the request began. */
export function raisedCapWarnings(request: Request): string[] {
  const limit = cycleLimit(request);
  if (request.maxRepairCycles <= limit) return [];
  return [
    `${request.id} keeps the maxRepairCycles of ${limit} that it began with. At the cap, \`peaks request reopen\` grants one more.`,
  ];
}

/** Tells the links how a closed request ended. Telling them again finishes what a crash cut short. */
export async function afterClose(ctx: Context, subject: Subject): Promise<Addition[]> {
  const outcome = subject.request.state.closed?.outcome;
  await keepCopy(ctx.root, subject.request);
  return outcome ? tellLinks(ctx, (link) => link.ended?.(ctx, { ...subject, outcome })) : [];
}

/** What follows a move, outside the request's lock: presence, a checkpoint, the links and the safety copy. */
export async function afterMove(
  ctx: Context,
  subject: Subject,
  gate: Gate | undefined,
  step: StepId,
): Promise<(Addition | undefined)[]> {
  const { verdict, closed } = subject.request.state;
  return [
    await followUp(() => markProgress(ctx, subject, step)),
    { warnings: verdict && closed?.outcome !== "passed" ? raisedCapWarnings(subject.request) : [] },
    ...(gate ? await tellLinks(ctx, (link) => link.passed?.(ctx, { ...subject, gate })) : []),
    closed && rootImages(subject),
    ...(await afterClose(ctx, subject)),
  ];
}
