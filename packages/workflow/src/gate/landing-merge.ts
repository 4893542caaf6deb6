import { finishMerge, withMarkers } from "@peaks/git";
import type { Subject } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { load } from "../load.js";

/** Finishes the merge with which a landing gave a request back, unless a conflict's markers are left. */
export async function finishLandingMerge(ctx: Context, subject: Subject): Promise<Subject> {
  const { request } = subject;
  if (withMarkers(ctx, request.state.returned?.conflicts ?? []).length > 0) return subject;
  finishMerge(ctx);
  return load(ctx, request);
}
