import { workingFiles } from "@peaks/checks";
import { type Amendment, actions, advanceGate, hasBegun, isStopped, judge } from "@peaks/gates";
import { evidencePath } from "@peaks/gates/documents";
import { baseAt, baseSince, takeBase } from "@peaks/git";
import {
  keepCopy,
  ledgerPath,
  policyOf,
  type RequestRef,
  reread,
  sessionDocuments,
} from "@peaks/requests";
import { type Context, readText, remove, withLock, writeText } from "@peaks/runtime-fs";
import { currentMode, openSession, writePresence } from "@peaks/session";
import { amend } from "../apply.js";
import { tryIntent } from "../gate/try.js";
import { load } from "../load.js";

// What work groups need of a request, beyond starting it.

/** From here on the request's changes count: from `commit`, or else from the code as it stands. */
export async function beginImplementation(
  ctx: Context,
  ref: RequestRef,
  commit?: string,
): Promise<void> {
  const subject = await load(ctx, ref);
  const { request, tree } = subject;
  if (hasBegun(request.state)) return;
  const base = tree ? (commit ? baseSince(tree, commit) : takeBase(tree)) : baseAt(null);
  const policy = await policyOf(workingFiles(ctx, tree), request.config);
  await amend(ctx, await amend(ctx, subject, { to: "begin-implementation", base, policy }), {
    to: "look",
  });
}

/** Gives a request the mode that a window with none of its own drives it in. */
export async function handOver(ctx: Context, ref: RequestRef, mode: string | null): Promise<void> {
  await amend(ctx, await load(ctx, ref), { to: "hand-over", mode });
}

/**
 * Opens a request that has ended or was abandoned, so that it can still end as `passed`. Nobody was
 * asked, so a try after an ending costs a repair cycle, and one after a block or the cap is refused.
 */
export async function takeUpAgain(ctx: Context, ref: RequestRef): Promise<void> {
  let subject = await load(ctx, ref);
  if (subject.request.handoff) {
    const [reason, confirm] = ["its work definition is tried again", !isStopped(subject.request)];
    subject = await amend(
      ctx,
      subject,
      { to: "reopen", reason, confirm, granted: -1 },
      "be reopened",
    );
    subject = await amend(ctx, subject, { to: "withdraw-waivers" });
  }
  await amend(ctx, subject, { to: "revive" });
}

/** Hands on the PRD of a work definition that was agreed on elsewhere, if its gate allows. */
export async function passAgreedPrd(ctx: Context, ref: RequestRef): Promise<void> {
  const subject = await load(ctx, ref);
  const { request, code } = subject;
  const gate = advanceGate(request, code);
  if (gate !== "prd" || judge({ request, code, gate, by: "advance" }).length > 0) return;
  const applied = await tryIntent(ctx, subject, { to: "advance" }, actions.advance(ref.id));
  await keepCopy(ctx.root, applied.request);
}

/** Records what came of landing a request that has passed. */
export async function recordLanding(
  ctx: Context,
  ref: RequestRef,
  outcome: Extract<Amendment, { to: "land" | "give-back" }>,
): Promise<void> {
  await amend(ctx, await load(ctx, ref), outcome);
}

/**
 * Moves a request to another checkout, into a session of the same name with this window's mode.
 * Everything is copied before anything is deleted, so a move that was cut short can be made again.
 */
export async function moveRequest(
  ctx: Context,
  ref: RequestRef,
  root: string,
): Promise<RequestRef> {
  const there = { ...ctx, root };
  const { session } = await openSession(there, { sessionId: ref.session.id });
  await writePresence(there, session, { mode: currentMode(ctx) ?? undefined });
  await load(ctx, ref);
  const { dir } = ref.session;
  const arrival = (path: string): string => session.dir + path.slice(dir.length);
  return withLock(ctx.root, ledgerPath(ref), () => {
    const request = reread(ctx, ref);
    const copy = (path: string, to = path): void => {
      const text = readText(ctx.root, path);
      if (text !== undefined) writeText(root, arrival(to), text);
    };
    const evidence = request.evidence.map(({ spec, path }) => ({
      path,
      own: `${dir}/${evidencePath(spec, ref.id)}`,
    }));
    const documents = Object.values(request.paths);
    for (const name of sessionDocuments) copy(`${dir}/${name}`);
    for (const { path, own } of evidence) copy(path, own);
    for (const path of [ledgerPath(ref), ...documents]) copy(path);
    for (const path of [...documents, ...evidence.map(({ own }) => own), ledgerPath(ref)])
      remove(ctx.root, path);
    const paths = Object.entries(request.paths).map(([role, path]) => [role, arrival(path)]);
    return { id: ref.id, session, paths: Object.fromEntries(paths) };
  });
}
