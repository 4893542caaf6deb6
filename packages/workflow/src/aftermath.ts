import type { Gate, StepId } from "@peaks/gates";
import { repairStatus } from "@peaks/gates";
import { isRootImage } from "@peaks/git";
import type { Context } from "@peaks/runtime-fs";
import { findWorkTree } from "@peaks/runtime-fs";
import {
  ownSession,
  readRecord,
  saveCheckpoint,
  updateRecord,
  writePresence,
} from "@peaks/session";
import { nameSome } from "@peaks/text";
import { raisedCapWarnings } from "./cycle.js";
import type { Addition } from "./links.js";
import { followUp, tellLinks } from "./links.js";
import type { Loaded } from "./load.js";

/** The name that presence gives to where the work is. */
function presenceGate({ request }: Loaded, step: StepId): string {
  const { cycleCount } = repairStatus(request);
  if (step === "done" || step === "prd") return step;
  if (cycleCount > 0) return `repair-cycle-${cycleCount}`;
  return step === "plan" || step === "review" ? "swarm-fan-out" : "swarm-converged";
}

async function markProgress(ctx: Context, loaded: Loaded, step: StepId): Promise<Addition> {
  const { request, bench } = loaded;
  const { session } = request;
  if (readRecord(ctx.root, session).pause)
    await updateRecord(ctx, session, () => ({ pause: undefined }));
  if (ownSession(ctx)?.dir === session.dir)
    await writePresence(ctx, session, { gate: presenceGate(loaded, step) });
  const status = findWorkTree(ctx.root) ? bench.tree.status() : undefined;
  const { warnings } = await saveCheckpoint(
    ctx,
    session,
    { reason: "artifact-written" },
    { requestId: request.id, step, status },
  );
  return { warnings };
}

function rootImages({ code }: Loaded): Addition {
  const images = (code.changes() ?? []).filter(
    ({ path, status }) => status === "added" && isRootImage(path),
  );
  return {
    warnings:
      images.length > 0
        ? [`New images in the project root: ${nameSome(images.map(({ path }) => path))}.`]
        : [],
  };
}

/** Tells the links how a closed request ended. Telling them again finishes what a crash cut short. */
export async function afterClose(ctx: Context, { request, code }: Loaded): Promise<Addition[]> {
  const outcome = request.proof.closed?.outcome;
  return outcome ? tellLinks(ctx, (link) => link.ended?.(ctx, { request, code, outcome })) : [];
}

/** What follows a passed gate, outside the request's lock: presence, a checkpoint and the links. */
export async function afterGate(
  ctx: Context,
  loaded: Loaded,
  gate: Gate | undefined,
  step: StepId,
): Promise<(Addition | undefined)[]> {
  const { request, code } = loaded;
  const { verdict, closed } = request.proof;
  const capMatters = verdict && closed?.outcome !== "passed";
  return [
    await followUp(() => markProgress(ctx, loaded, step)),
    { warnings: capMatters ? raisedCapWarnings(request) : [] },
    ...(gate ? await tellLinks(ctx, (link) => link.passed?.(ctx, { request, code, gate })) : []),
    ...(step === "done" ? [rootImages(loaded), ...(await afterClose(ctx, loaded))] : []),
  ];
}
