import { type Change, type TypeFit, typeFit } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { changeSince, readTree, requireCommit } from "@peaks/git";
import type { RequestRef, Target } from "@peaks/requests";
import { describer, openRequests, readSubject, requireRequest } from "@peaks/requests";
import { type Context, type Report, readConfig } from "@peaks/runtime-fs";
import { currentSession } from "@peaks/session";
import { cut } from "@peaks/text";

/** The request named, else the only one that is open in the current session. */
export function impliedRequest(ctx: Context, target: Target): RequestRef | undefined {
  if (target.rid !== undefined) return requireRequest(ctx, target);
  const session = currentSession(ctx, target.sessionId);
  const open = session ? openRequests(ctx.root, [session]) : [];
  return open.length === 1 ? open[0] : undefined;
}

/** What differs from a commit, or from HEAD. */
export async function changesSince(ctx: Context, ref?: string): Promise<Change[]> {
  const tree = readTree(ctx);
  const commit = ref === undefined ? tree.status.head : requireCommit(ctx, ref);
  const files = changeSince(tree, commit, () => true);
  return files.map(await describer(readConfig(ctx.root).fileClasses));
}

export interface TypeSanity extends Omit<TypeFit, "tooLight"> {
  type: RequestType;
  changedFiles: string[];
  omitted: number;
}

/** Whether a type fits the changed files. */
export async function typeSanity(
  ctx: Context,
  options: Target & { type: RequestType; baseRef?: string; all?: boolean },
): Promise<Report<TypeSanity>> {
  const { type, baseRef } = options;
  const ref = baseRef === undefined ? impliedRequest(ctx, options) : undefined;
  const changes =
    (ref && (await readSubject(ctx, ref)).code.changes) ?? (await changesSince(ctx, baseRef));
  const { tooLight: _, ...fit } = typeFit(type, changes);
  const { items, omitted } = cut(changes, options.all ? changes.length : 20);
  return {
    data: { type, ...fit, changedFiles: items.map(({ path }) => path), omitted },
    failure: fit.consistent
      ? undefined
      : { code: "TYPE_MISMATCH", message: `The change is no ${type}. ${fit.rationale}` },
  };
}
