import type { Tree } from "@peaks/git";
import {
  baseOf,
  ledgerPath,
  policyAt,
  type Request,
  type RequestRef,
  readRequest,
  readSummary,
  refuseCopy,
  reread,
  type Subject,
  stamp,
  withCode,
  writeLedger,
} from "@peaks/requests";
import { type Context, withLock } from "@peaks/runtime-fs";

/** The first write to a request with no ledger gives it one. The records that it is made from stay. */
async function migrate(ctx: Context, ref: RequestRef): Promise<Request> {
  return withLock(ctx.root, ledgerPath(ref), async () => {
    const request = reread(ctx, ref);
    if (!request.imported) return request;
    const { ledger, state } = request;
    const base = baseOf(request);
    // A request that peaks did not begin is held to the rules of the commit that it started from.
    const commit = !state.policy && !state.base?.guessed && base.commit;
    const policy = commit ? await policyAt(ctx, commit) : undefined;
    writeLedger(ctx.root, request, [
      ...ledger,
      ...stamp(ctx, ledger, policy ? [{ type: "based", base, policy }] : []),
    ]);
    return reread(ctx, ref);
  });
}

/** Reads a request and its code for a command that is going to write to it. */
export async function load(ctx: Context, ref: RequestRef, tree?: Tree): Promise<Subject> {
  refuseCopy(ref);
  const found = readRequest(ctx.root, readSummary(ctx.root, ref));
  return withCode(ctx, found.imported ? await migrate(ctx, ref) : found, { tree, recording: true });
}
