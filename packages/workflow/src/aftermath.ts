import { isRootImage } from "@peaks/changes";
import { saveCheckpoint } from "@peaks/checkpoints";
import { type Gate, repairStatus, type StepId } from "@peaks/gates";
import { type Context, findWorkTree, nameSome } from "@peaks/runtime-fs";
import { ownSession, readRecord, updateRecord, writePresence } from "@peaks/session";
import { raisedCapWarnings } from "./cycle.js";
import { followUp, tellLinks } from "./links/index.js";
import type { Addition } from "./links/link.js";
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

/** What follows a passed gate, outside the request's lock: presence, a checkpoint and the links. */
export async function afterGate(
  ctx: Context,
  loaded: Loaded,
  gate: Gate | undefined,
  step: StepId,
): Promise<(Addition | undefined)[]> {
  const { request, code } = loaded;
  const outcome = step === "done" ? request.proof.closed?.outcome : undefined;
  return [
    await followUp(() => markProgress(ctx, loaded, step)),
    request.proof.verdict && outcome !== "passed"
      ? { warnings: raisedCapWarnings(request) }
      : undefined,
    ...(gate ? await tellLinks((link) => link.passed?.(ctx, { request, code, gate })) : []),
    ...(outcome
      ? [
          rootImages(loaded),
          ...(await tellLinks((link) => link.ended?.(ctx, { request, code, outcome }))),
        ]
      : []),
  ];
}
