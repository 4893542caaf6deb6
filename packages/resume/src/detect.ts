import { describeDivergence, type Kind, type Obstacle } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import { needsRecovery, verifyWorktrees, type WorktreeVerdict } from "@peaks/git";
import { lostWorktrees, openRequests, type Summary, type Target } from "@peaks/requests";
import type { Context, ContextOptions, Report } from "@peaks/runtime-fs";
import { createContext, otherCheckouts, relativePath } from "@peaks/runtime-fs";
import { namedCheckpoint } from "@peaks/session";
import { type Action, action, cut, type Option } from "@peaks/text";
import { type Assessment, assess, blank } from "./assess.js";
import { glance, progressMark } from "./choose.js";
import { optionsFor } from "./options.js";
import { type CheckpointSummary, readSaved, type Saved } from "./saved.js";
import { type Selection, selectRequest } from "./select.js";

export interface ResumeQuery extends Target {
  /** A checkpoint's file, to use instead of the newest. */
  checkpoint?: string;
  /** Cut no list short. */
  all?: boolean;
}

export interface Other {
  requestId: string;
  kind: Kind;
  /** Present for a request in another checkout of the repository. */
  worktree?: string;
  takenBy?: string;
}

export interface Resume<Command = Action>
  extends Omit<Assessment, "warnings" | "gitStatus" | "elsewhere"> {
  elsewhere?: Obstacle & { command: Command };
  requestId: string | null;
  sessionId: string | null;
  type: RequestType | null;
  title: string | null;
  /** When the work last moved. */
  stoppedAt?: string;
  paused?: boolean;
  /** Its files are gone from the checkout, and accepting puts them back from the safety copy. */
  inSafetyCopy?: boolean;
  /** The other checkout that accepting puts them in. */
  returnsTo?: string;
  /** Who last worked on it, and when, if that was in another clone. */
  from?: { by: string; at: string };
  /** The other clone that has its work definition, so that it cannot be resumed here. */
  takenBy?: string;
  /** Says so if two clones both went on with it. */
  diverged?: string;
  /** How many accepted resumes in a row found no progress, from two up. */
  stalledResumes?: number;
  options: Option<Command>[];
  others: Other[];
  checkpoint: CheckpointSummary | null;
  worktrees: WorktreeVerdict[];
  /** How many of each list were left out. */
  omitted?: { changedFiles: number; others: number };
}

/** The open requests beside the primary: here, and in the repository's other checkouts. */
function otherRequests(root: string, { primary, open }: Selection, everywhere: boolean): Other[] {
  const brief = (summary: Summary): Other => ({
    requestId: summary.id,
    kind: glance(summary).kind,
  });
  const here = open.filter(
    ({ id, session }) => id !== primary?.id || session.dir !== primary.session.dir,
  );
  const linked = (everywhere ? otherCheckouts(root) : []).flatMap((checkout) =>
    openRequests(checkout).map((summary) => ({
      ...brief(summary),
      worktree: relativePath(root, checkout),
    })),
  );
  return [...here.map(brief), ...linked];
}

/** When the work last moved, and whether it was paused or has stalled since. */
function standstill(
  { primary, open }: Selection,
  saved: Saved | undefined,
): Pick<Resume, "stoppedAt" | "paused" | "stalledResumes"> {
  const { pause, stall } = saved?.record ?? {};
  const stalled =
    saved && stall && stall.count >= 2 && stall.states === progressMark(open, saved.session);
  const savedAt = Date.parse(saved?.checkpoint?.createdAt ?? "") || 0;
  const stopped = Math.max(primary?.state.updatedAt ?? 0, savedAt);
  return {
    stoppedAt: stopped ? new Date(stopped).toISOString() : undefined,
    paused: pause && true,
    stalledResumes: stalled ? stall.count : undefined,
  };
}

function otherClones({ ledger, state }: Summary): Pick<Resume, "from" | "diverged"> {
  const { by, at = "" } = ledger.at(-1) ?? {};
  return {
    from: by ? { by, at } : undefined,
    diverged: state.diverged && describeDivergence(state.diverged),
  };
}

function shortLists(
  changedFiles: string[],
  others: Other[],
  all = false,
): Pick<Resume, "changedFiles" | "others" | "omitted"> {
  if (all) return { changedFiles, others };
  const [files, requests] = [cut(changedFiles, 8), cut(others, 20)];
  const omitted = { changedFiles: files.omitted, others: requests.omitted };
  return {
    changedFiles: files.items,
    others: requests.items,
    omitted: files.omitted + requests.omitted > 0 ? omitted : undefined,
  };
}

/** Says where the work stands. It writes nothing and runs none of the project's commands. */
export async function resumeReport(ctx: Context, query: ResumeQuery = {}): Promise<Report<Resume>> {
  const { sessionId, checkpoint, all } = query;
  const picked = checkpoint === undefined ? undefined : namedCheckpoint(ctx.root, checkpoint);
  const rid = query.rid ?? picked?.checkpoint.requestId ?? undefined;
  const selection = selectRequest(ctx, { rid, sessionId });
  const { primary, warnings, nextActions } = selection;
  const assessment = primary && (await assess(ctx, primary));
  const { warnings: doubts, gitStatus: status, ...found } = assessment ?? blank("fresh");
  warnings.push(...doubts);

  const session = picked?.session ?? primary?.session ?? selection.current;
  const wanted = { requestId: primary?.id, picked: picked?.checkpoint, status, whole: all };
  const saved = session && readSaved(ctx, session, wanted, warnings);
  // A checkpoint in a safety copy names the worktrees from its own checkout, which may be gone.
  const lost =
    primary?.isCopy && !primary.isTeams && !found.outcome && !picked ? lostWorktrees(ctx.root) : [];
  const worktrees =
    lost.length > 0 || primary?.home ? verifyWorktrees(ctx, lost) : (saved?.worktrees ?? []);
  if (worktrees.some((worktree) => needsRecovery(worktree) && worktree.recoverable))
    nextActions.push(action("peaks worktree recover"));

  const target =
    selection.ambiguous && primary && !primary.isCopy ? ["--session-id", primary.session.id] : [];
  const choices = primary && assessment ? optionsFor(assessment, primary.id, target) : [];
  const others = otherRequests(ctx.root, selection, sessionId === undefined);
  const data: Resume = {
    ...found,
    requestId: primary?.id ?? null,
    sessionId: (primary?.session ?? session)?.id ?? null,
    type: primary?.state.type ?? null,
    title: primary?.title.slice(0, 200) ?? null,
    inSafetyCopy: (primary?.isCopy && !primary.isTeams) || undefined,
    returnsTo: primary?.home && relativePath(ctx.root, primary.home),
    ...(primary && otherClones(primary)),
    ...standstill(selection, saved),
    options: [...choices, ...(saved?.options ?? [])],
    ...shortLists(found.changedFiles, others, all),
    checkpoint: saved?.checkpoint ?? null,
    worktrees,
  };
  return { data, warnings, nextActions };
}

/** `peaks resume` for other tools: the same fields, with the warnings beside them. */
export async function detectResume(
  options: ContextOptions & ResumeQuery,
): Promise<Resume<string> & { warnings: string[] }> {
  const { data, warnings = [] } = await resumeReport(createContext(options), options);
  return {
    ...data,
    options: data.options.map((each) => ({ ...each, command: each.command?.toString() })),
    elsewhere: data.elsewhere && { ...data.elsewhere, command: String(data.elsewhere.command) },
    warnings,
  };
}
