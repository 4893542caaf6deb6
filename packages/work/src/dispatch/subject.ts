import type { StepId } from "@peaks/gates";
import { currentStep } from "@peaks/gates";
import type { Request, RequestRef } from "@peaks/requests";
import { codeOf, openWorkbench, readRequest } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";

/** The request that sub-agents work for, and the step that it is at. */
export interface Subject {
  request: Request;
  step: StepId;
  /** The commit that its changes are counted from. */
  base?: string | null;
}

export async function readSubject(ctx: Context, ref: RequestRef): Promise<Subject> {
  const request = readRequest(ctx.root, ref);
  const bench = await openWorkbench(ctx, request);
  return { request, step: currentStep(request, codeOf(request, bench)), base: bench.base?.commit };
}
