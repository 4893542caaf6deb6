import { currentStep, repairStatus } from "@peaks/gates";
import { noCode, openRequests, readRequest } from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import { attempt, PeaksError } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import type { Position } from "./cached-position.js";

/** Where a session's first open request stands by its documents, without a look at the code. */
export function positionOf(root: string, session: Session): Position | null {
  const [first, ...rest] = byPriority(openRequests(root, [session]), session);
  if (!first) return null;
  const request = attempt(() => readRequest(root, first));
  const progress =
    request instanceof PeaksError
      ? { step: "damaged", repairCycle: 0 }
      : { step: currentStep(request, noCode), repairCycle: repairStatus(request).cycleCount };
  return { requestId: first.id, ...progress, others: rest.length };
}
