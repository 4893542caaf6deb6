import type { Code } from "@peaks/gates";
import type { Request, RequestRef, Workbench } from "@peaks/requests";
import { codeOf, openWorkbench, proofPath, readRequest, requestsIn } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { withLock } from "@peaks/runtime-fs";

/** A request with its view of the code. */
export interface Loaded {
  request: Request;
  bench: Workbench;
  code: Code;
}

export function onBench(request: Request, bench: Workbench): Loaded {
  return { request, bench, code: codeOf(request, bench) };
}

export async function load(ctx: Context, ref: RequestRef): Promise<Loaded> {
  const request = readRequest(ctx.root, ref);
  return onBench(request, await openWorkbench(ctx, request));
}

/** Reads a request again, with any documents that it has gained. */
export function reread(ctx: Context, { id, session, paths }: RequestRef): Request {
  return readRequest(
    ctx.root,
    requestsIn(ctx.root, session).find((ref) => ref.id === id) ?? { id, session, paths },
  );
}

/** Runs `work` on the request as it stands, while no one else changes any of its files through peaks. */
export function withRequest<T>(
  ctx: Context,
  ref: RequestRef,
  work: (request: Request) => T | Promise<T>,
): Promise<T> {
  return withLock(ctx.root, proofPath(ref), () => work(reread(ctx, ref)));
}
