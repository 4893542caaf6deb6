import type { Moves } from "@peaks/gates";
import { roles } from "@peaks/gates/documents";
import type { Request, RequestRef } from "@peaks/requests";
import { isAbandoned, requireRequest } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { commandLine } from "@peaks/text";
import { withAdditions } from "../additions.js";
import { reopenCommand } from "../cycle.js";
import { tellLinks } from "../links.js";
import { load, withRequest } from "../load.js";
import { applyMoves } from "../moves.js";
import type { StepData } from "../step.js";

export function reviveCommand(id: string): string {
  return commandLine("peaks", "resume", "--accept", "--rid", id);
}

export function refuseAbandoned(request: Request): void {
  if (!isAbandoned(request, true)) return;
  throw new PeaksError(
    "REQUEST_ABANDONED",
    `${request.id} was abandoned. Take it up again only on the user's word.`,
    {
      nextActions: [reviveCommand(request.id)],
    },
  );
}

export function refuseClosed({ id, proof }: Request): void {
  if (!proof.closed) return;
  throw new PeaksError(
    "REQUEST_CLOSED",
    `${id} is closed as ${proof.closed.outcome}. Only the user can reopen it.`,
    {
      nextActions: [reopenCommand(id)],
    },
  );
}

/** Puts each deferred role of an abandoned request back where it stood. */
export async function revive(ctx: Context, ref: RequestRef): Promise<void> {
  await withRequest(ctx, ref, (request) => {
    const deferred = roles.filter((role) => request.documents[role]?.state === "deferred");
    const moves: Moves = Object.fromEntries(
      deferred.map((role) => [role, request.proof.parked[role] ?? "draft"]),
    );
    applyMoves(ctx, request, moves, "taken up again");
  });
}

/** Marks a request as deferred. Its files stay. */
export async function abandon(
  ctx: Context,
  { reason, ...target }: { rid: string; reason: string; sessionId?: string },
): Promise<Report<StepData & { state: "deferred" }>> {
  const ref = requireRequest(ctx, target);
  await withRequest(ctx, ref, (request) => {
    refuseClosed(request);
    const moves: Moves = Object.fromEntries(
      Object.keys(request.documents).map((role) => [role, "deferred"]),
    );
    applyMoves(ctx, request, moves, `user-requested-abandon: ${reason}`);
  });
  const { request, code } = await load(ctx, ref);
  const instruction = `Abandoned. Its files stay, and \`${reviveCommand(ref.id)}\` takes it up again.`;
  const step = { id: "done" as const, instruction, write: [], command: null };
  const additions = await tellLinks(ctx, (link) =>
    link.ended?.(ctx, { request, code, outcome: "abandoned" }),
  );
  return withAdditions({ data: { requestId: ref.id, state: "deferred", step } }, additions);
}
