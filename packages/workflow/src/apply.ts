import type { Amendment, Decision, Intent } from "@peaks/gates";
import { decide, type LedgerEvent, stateOf } from "@peaks/gates";
import {
  findHandoff,
  keepCopy,
  ledgerPath,
  type Request,
  readRequest,
  reread,
  type Subject,
  stamp,
  withCode,
  writeLedger,
} from "@peaks/requests";
import { type Context, move, withLock } from "@peaks/runtime-fs";
import type { Gathered } from "./gate/observe.js";
import { refusal } from "./refusal.js";
import { updateDocuments, writeSkeletons } from "./views/documents.js";

/** What a command did to a request. */
export interface Applied extends Subject, Pick<Decision, "problems" | "retryable"> {
  events: LedgerEvent[];
  /** The new paths of the documents that were set aside. */
  setAside: string[];
}

function setAside({ root, now }: Context, request: Request, which: Decision["setAside"]): string[] {
  const moved: string[] = [];
  const rename = (path: string): void => {
    const aside = path.replace(/\.md$/, `.set-aside-${now().getTime()}.md`);
    if (move(root, path, aside)) moved.push(aside);
  };
  if (which === "handoff")
    for (let path = findHandoff(root, request); path; path = findHandoff(root, request))
      rename(path);
  if (which === "reviews")
    for (const { spec, path, missing } of request.evidence)
      if (spec.step !== "plan" && !missing) rename(path);
  return moved;
}

/**
 * The one writer. Under the request's lock it reads the request again, has the gates decide, appends
 * the events and brings the views up to date. The ledger's write is the moment at which the decision
 * counts: whatever a crash cuts short after it, the next write finishes.
 */
export function apply(
  ctx: Context,
  subject: Subject,
  intent: Intent,
  { observed, events: gathered = [] }: Gathered = {},
): Promise<Applied> {
  const { root } = ctx;
  const look = { tree: subject.tree, recording: true };
  return withLock(root, ledgerPath(subject.request), async () => {
    const before = await withCode(ctx, reread(ctx, subject.request), look);
    const { problems, retryable, ...decision } = decide(
      before.request,
      before.code,
      intent,
      observed,
    );
    const events = stamp(ctx, before.request.ledger, [...gathered, ...decision.events]);
    const ledger = [...before.request.ledger, ...events];
    const moved = setAside(ctx, before.request, decision.setAside);
    const summary = { ...before.request, ledger, state: stateOf(ledger) };
    const hasOtherFiles =
      moved.length > 0 || events.some(({ type }) => type === "retyped" || type === "grew");
    const after = await withCode(ctx, hasOtherFiles ? readRequest(root, summary) : summary, look);

    if (events.some(({ type }) => type === "code" || type === "based"))
      before.tree?.store.keep(before.code.files);
    // Written first, the next step's skeletons are there as soon as that step shows.
    if (problems.length === 0 && (intent.to === "advance" || intent.to === "retype"))
      writeSkeletons(root, after);
    if (events.length > 0 || before.request.hasUnsaved) writeLedger(root, after.request, ledger);
    const request = updateDocuments(ctx, after.request, events, intent);
    const isClosing =
      request.state.closed && intent.to === "advance" && (events.length > 0 || !request.handoff);
    if (isClosing)
      request.handoff = await (await import("./views/closing.js")).writeClosing(ctx, {
        ...after,
        request,
      });
    before.tree?.cache.save();
    return { ...after, request, events, problems, retryable, setAside: moved };
  });
}

/** Applies an intent that has no gate, and throws if it is refused. `deed` follows "cannot" in the refusal. */
export async function amend(
  ctx: Context,
  subject: Subject,
  intent: Amendment,
  deed = "be changed",
): Promise<Applied> {
  const applied = await apply(ctx, subject, intent);
  await keepCopy(ctx.root, applied.request);
  if (applied.problems.length > 0)
    throw refusal(`${applied.request.id} cannot ${deed}`, applied.problems);
  return applied;
}
