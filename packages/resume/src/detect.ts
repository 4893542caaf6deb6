import type { RequestType } from "@peaks/artifacts";
import type { Option } from "@peaks/briefing";
import { namedCheckpoint } from "@peaks/checkpoints";
import { openRequests, type Summary, type Target } from "@peaks/requests";
import {
  type Context,
  type ContextOptions,
  createContext,
  cut,
  otherCheckouts,
  type Report,
  relativePath,
} from "@peaks/runtime-fs";
import { needsRecovery, type WorktreeVerdict } from "@peaks/worktrees";
import { type Assessment, assess } from "./assess.js";
import { glance, progressMark } from "./choose.js";
import type { Kind } from "./classify.js";
import { optionsFor } from "./options.js";
import { type CheckpointSummary, readSaved } from "./saved.js";
import { selectRequest } from "./select.js";
import { readSurroundings, type Surroundings } from "./surroundings.js";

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
}

export interface Resume extends Omit<Assessment, "type" | "warnings" | "status">, Surroundings {
  requestId: string | null;
  sessionId: string | null;
  type: RequestType | null;
  title: string | null;
  /** When the work last moved. */
  stoppedAt?: string;
  paused?: boolean;
  /** How many accepted resumes in a row found no progress, from two up. */
  stalledResumes?: number;
  options: Option[];
  others: Other[];
  checkpoint: CheckpointSummary | null;
  worktrees: WorktreeVerdict[];
  /** How many of each list were left out. */
  omitted?: { changedFiles: number; others: number };
}

const fresh: Omit<Assessment, "type"> = {
  ...{ kind: "fresh", gate: null, point: null, state: null, outcome: null },
  ...{ missingArtifacts: [], staleArtifacts: [], changedFiles: [], warnings: [] },
};

function otherRequests(root: string, open: readonly Summary[], everywhere: boolean): Other[] {
  const brief = (summary: Summary): Other => ({
    requestId: summary.id,
    kind: glance(summary).kind,
  });
  const linked = (everywhere ? otherCheckouts(root) : []).flatMap((checkout) =>
    openRequests(checkout).map((summary) => ({
      ...brief(summary),
      worktree: relativePath(root, checkout),
    })),
  );
  return [...open.map(brief), ...linked];
}

/** Says where the work stands. It writes nothing and runs none of the project's commands. */
export async function resumeReport(ctx: Context, query: ResumeQuery = {}): Promise<Report<Resume>> {
  const picked =
    query.checkpoint === undefined ? undefined : namedCheckpoint(ctx.root, query.checkpoint);
  const selection = selectRequest(ctx, {
    ...query,
    rid: query.rid ?? picked?.checkpoint.requestId ?? undefined,
  });
  const { primary, open, warnings } = selection;
  const assessment = primary && (await assess(ctx, primary));
  const { warnings: doubts, status, ...found } = assessment ?? fresh;
  warnings.push(...doubts);

  const session = picked?.session ?? primary?.session ?? selection.current;
  const saved =
    session &&
    readSaved(
      ctx,
      session,
      {
        requestId: found.kind === "complete" ? undefined : primary?.id,
        picked: picked?.checkpoint,
        status,
        whole: query.all,
      },
      warnings,
    );
  const { pause, stall } = saved?.record ?? {};
  const stalled =
    session && stall && stall.count >= 2 && stall.states === progressMark(open, session);
  const stopped = Math.max(
    primary?.updatedAt ?? 0,
    Date.parse(saved?.checkpoint?.createdAt ?? "") || 0,
  );

  const rest = open.filter(
    ({ id, session }) => id !== primary?.id || session.dir !== primary.session.dir,
  );
  const limit = query.all ? Number.POSITIVE_INFINITY : 8;
  const others = cut(
    otherRequests(ctx.root, rest, query.sessionId === undefined),
    query.all ? limit : 20,
  );
  const files = cut(found.changedFiles, limit);
  const target = selection.ambiguous && primary ? ["--session-id", primary.session.id] : [];
  const options = [
    ...(primary && assessment ? optionsFor(assessment, primary.id, target) : []),
    ...(saved?.options ?? []),
  ];
  const atRisk = saved?.worktrees.some(
    (worktree) => needsRecovery(worktree) && worktree.recoverable,
  );
  const { kind, ...details } = found;
  const data: Resume = {
    kind,
    ...details,
    requestId: primary?.id ?? null,
    sessionId: (primary?.session ?? session)?.id ?? null,
    type: assessment?.type ?? null,
    title: primary?.title.slice(0, 200) ?? null,
    stoppedAt: stopped ? new Date(stopped).toISOString() : undefined,
    paused: pause && true,
    stalledResumes: stalled ? stall.count : undefined,
    changedFiles: files.items,
    options,
    others: others.items,
    checkpoint: saved?.checkpoint ?? null,
    worktrees: saved?.worktrees ?? [],
    omitted:
      files.omitted + others.omitted > 0
        ? { changedFiles: files.omitted, others: others.omitted }
        : undefined,
    ...(await readSurroundings(ctx, primary, warnings)),
  };
  return {
    data,
    warnings,
    nextActions: [...selection.nextActions, ...(atRisk ? ["peaks worktree recover"] : [])],
  };
}

/** `peaks resume` for other tools: the same fields, with the warnings beside them. */
export async function detectResume(
  options: ContextOptions & ResumeQuery,
): Promise<Resume & { warnings: string[] }> {
  const { data, warnings = [] } = await resumeReport(createContext(options), options);
  return { ...data, warnings };
}
