import { type Context, exists, layout, PeaksError, type Report, withLock } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import type { Presence } from "./binding.js";
import { readPresenceFile, removePresenceFile, writePresenceFile } from "./binding.js";
import { choiceOf, currentMode, namedSession, ownSession, windowId } from "./current.js";
import { openSession } from "./open.js";
import type { Mode } from "./record.js";
import { actingMode, isUnattended, knownMode, modes, readRecord, updateRecord } from "./record.js";
import { makeCacheFolder, type Session } from "./sessions.js";

/** There is one presence file for all windows, so each one's choice is also kept on its session. */
function presenceOn(root: string, session: Session): Presence | undefined {
  const record = readRecord(root, session);
  const { skill, mode = null, gate = null, outerSessionId = null } = record;
  const { lastActivity: setAt = null, lastHook: lastHeartbeat = setAt } = record;
  if (!skill) return undefined;
  return { skill, mode, gate, sessionId: session.id, outerSessionId, setAt, lastHeartbeat };
}

/** The presence of the session named. With none named, this window's, else whichever was set last. */
export function readPresence(ctx: Context, sessionId?: string): Presence | null {
  const shared = readPresenceFile(ctx.root);
  if (sessionId !== undefined) {
    const session = namedSession(ctx.root, sessionId);
    return shared?.sessionId === sessionId ? shared : (presenceOn(ctx.root, session) ?? null);
  }
  if (shared?.outerSessionId === windowId(ctx.env)) return shared;
  const session = ownSession(ctx);
  return (session && presenceOn(ctx.root, session)) ?? shared ?? null;
}

type PresenceChange = Partial<Record<"skill" | "mode" | "gate", string>>;

/** Records presence on a session that this window owns. What is not given stays as it was. */
export async function writePresence(
  ctx: Context,
  session: Session,
  change: PresenceChange,
): Promise<Report<Presence>> {
  const now = ctx.now().toISOString();
  const typed = change.mode && (knownMode(change.mode) ?? redact(change.mode));
  const data = await withLock(ctx.root, layout.binding, async () => {
    const before = choiceOf(ctx, readRecord(ctx.root, session));
    const chosen = {
      skill: redact(change.skill ?? before.skill ?? "peaks-solo"),
      mode: typed ?? before.mode ?? null,
      gate: (change.gate && redact(change.gate)) ?? before.gate ?? null,
    };
    const owner = { sessionId: session.id, outerSessionId: windowId(ctx.env) };
    const presence = { ...chosen, ...owner, setAt: now, lastHeartbeat: now };
    // A file that is damaged, or from a newer peaks, is refused here rather than replaced.
    readPresenceFile(ctx.root);
    await updateRecord(ctx, session, () => chosen);
    writePresenceFile(ctx.root, presence);
    makeCacheFolder(ctx.root);
    return presence;
  });
  const warning = `"${typed}" is none of ${modes.join(", ")}, so it acts as assisted.`;
  return { data, warnings: typed && !knownMode(typed) ? [warning] : [] };
}

export async function setPresence(
  ctx: Context,
  change: PresenceChange & { sessionId?: string },
): Promise<Report<Presence>> {
  const { session } = await openSession(ctx, { sessionId: change.sessionId });
  return writePresence(ctx, session, change);
}

/** Forgets this window's presence, or only that of the session named. */
export async function clearPresence(
  ctx: Context,
  sessionId?: string,
): Promise<Report<{ removed: boolean }>> {
  const named = sessionId === undefined ? undefined : namedSession(ctx.root, sessionId);
  if (!exists(ctx.root, layout.home)) return { data: { removed: false } };
  return withLock(ctx.root, layout.binding, async () => {
    const session = named ?? ownSession(ctx);
    const cleared = { skill: undefined, mode: undefined, gate: undefined };
    if (session) await updateRecord(ctx, session, () => cleared);
    const anothers = named && readPresenceFile(ctx.root)?.sessionId !== named.id;
    return { data: { removed: !anothers && removePresenceFile(ctx.root) } };
  });
}

export interface Staleness {
  stale: boolean;
  reason: "no-presence" | "outer-session-mismatch" | null;
  presence: Presence | null;
  currentOuterSessionId: string | null;
  recordedOuterSessionId: string | null;
}

/** Whether this window still has to be asked for a mode. */
export function checkPresence(ctx: Context, sessionId?: string): Staleness {
  const presence = readPresence(ctx, sessionId);
  const [current, recorded] = [windowId(ctx.env), presence?.outerSessionId ?? null];
  const mismatch = current === recorded ? null : "outer-session-mismatch";
  const reason = presence ? mismatch : "no-presence";
  return {
    stale: reason !== null,
    reason,
    presence,
    currentOuterSessionId: current,
    recordedOuterSessionId: recorded,
  };
}

const MODE_SELECT = "step-1-mode-select";
const alwaysAsk = ["step-0.5-openspec-opt-in", "step-0.7-resume-detection", MODE_SELECT];
const askWhenAttended = [
  "step-0.75-checkpoint-resume",
  "standards-preflight",
  "phase-2-prd-confirm",
  "phase-3-swarm-gate-b",
  "phase-6-qa-gate-d",
  "phase-10-txt-memory-extract",
];

export interface PauseAnswer {
  shouldPause: boolean;
  reason: string;
  gateKind: "hard-floor" | "mode-selection-itself" | "mode-driven";
  logLine: string;
}

/** Why a step may stop the agent: the kind of gate, and the reason in words. */
function gateAt(step: string, mode: Mode, hardFloor?: string): [PauseAnswer["gateKind"], string] {
  if (hardFloor !== undefined) return ["hard-floor", `${hardFloor} needs the user in every mode`];
  if (alwaysAsk.includes(step)) return ["mode-selection-itself", "only the user can choose this"];
  return ["mode-driven", `${mode} mode ${isUnattended(mode) ? "goes on" : "asks"} here`];
}

/** Whether the agent must stop and ask the user at a step of the long-form runbook. */
export function shouldPause(
  ctx: Context,
  options: { step: string; mode?: string; hardFloor?: string; sessionId?: string },
): Report<PauseAnswer> {
  const { step, hardFloor, sessionId } = options;
  const steps = [...alwaysAsk, ...askWhenAttended];
  const unknown = `"${step}" is not a step. The steps: ${steps.join(", ")}.`;
  if (!steps.includes(step)) throw new PeaksError("INVALID_STEP", unknown);
  const mode = actingMode(options.mode ?? currentMode(ctx, sessionId) ?? "assisted");
  const [gateKind, usual] = gateAt(step, mode, hardFloor);
  const pauses = gateKind !== "mode-driven" || !isUnattended(mode);
  const foreign =
    step === MODE_SELECT && checkPresence(ctx, sessionId).reason === "outer-session-mismatch";
  const reason = foreign ? "stale-presence: the recorded mode is another window's" : usual;
  const logLine = `${pauses ? "pause" : "proceed"} at ${step}: ${reason}`;
  return { data: { shouldPause: pauses, gateKind, reason, logLine } };
}
