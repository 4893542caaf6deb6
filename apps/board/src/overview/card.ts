import { outcomeOf } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { Status as GitStatus } from "@peaks/git";
import type { Request, RequestRef, Summary, Workbench } from "@peaks/requests";
import {
  allRequests,
  codeOf,
  hasEnded,
  noCode,
  openAmong,
  readProof,
  readRequest,
  readSummary,
  shareWorkbench,
} from "@peaks/requests";
import { byPriority } from "@peaks/resume";
import type { Context } from "@peaks/runtime-fs";
import { attempt, findWorkTree, PeaksError } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { currentSession, isLive, listSessions, readRecord } from "@peaks/session";
import type { Health } from "./health.js";
import { orReport } from "./health.js";
import type { Standing } from "./standing.js";
import { firstReason, standingOf } from "./standing.js";

/** A request at a glance. */
export interface Card extends Standing {
  requestId: string;
  sessionId: string;
  /** Present for a request in another checkout of the repository. */
  worktree?: string;
  title: string;
  type: RequestType;
  updatedAt?: string;
  /** Whether an agent window is at work in its session. */
  live?: boolean;
}

/** A request as far as it had to be read: its standing, or the whole of it for the code to decide. */
interface Reading {
  summary: Summary;
  isOpen: boolean;
  found: Standing | Request | PeaksError;
}

function readOpen(root: string, summary: Summary): Reading {
  return { summary, isOpen: true, found: attempt(() => readRequest(root, summary)) };
}

/** Most requests of a project have closed, and of those the proof and one document tell enough. */
function readEnded(root: string, ref: RequestRef): Reading {
  const proof = attempt(() => readProof(root, ref));
  if (proof instanceof PeaksError || !proof.closed) {
    const summary = readSummary(root, ref);
    const found = hasEnded(root, ref)
      ? attempt(() => readRequest(root, summary))
      : ({ step: "done", status: "abandoned" } as const);
    return { summary, isOpen: false, found };
  }
  const { closed, type, verdict } = proof;
  const paths = Object.fromEntries(Object.entries(ref.paths).slice(0, 1));
  const first = readSummary(root, { ...ref, paths });
  const why = closed.outcome === "blocked" ? firstReason(verdict) : undefined;
  return {
    summary: { ...first, type: type ?? first.type, updatedAt: Date.parse(closed.at) },
    isOpen: false,
    found: { step: "done", status: closed.outcome, why },
  };
}

function toCard(ctx: Context, summary: Summary, standing: Standing, health: Health): Card {
  const { id, session, title, type, updatedAt } = summary;
  const open = standing.step !== "done";
  const record = open ? orReport(health, () => readRecord(ctx.root, session)) : undefined;
  return {
    ...{ requestId: id, sessionId: session.id, title: title.slice(0, 200), type, ...standing },
    status: record?.pause && standing.status === "active" ? "paused" : standing.status,
    updatedAt: updatedAt ? new Date(updatedAt).toISOString() : undefined,
    live: (record && isLive(record, ctx.now())) || undefined,
  };
}

/** Whether a request has recorded any code that the working tree could differ from. */
function hasSnapshots(root: string, { proof }: Request): boolean {
  return Object.keys(proof.trees).length > 0 && findWorkTree(root) !== undefined;
}

interface Cards {
  /** The open ones first, in the order of `resume`. */
  cards: Card[];
  /** The checkout's git status, if a workbench was opened. */
  gitStatus?: () => GitStatus;
}

/** A card for each request of one checkout, or of some sessions, from one look at its tree. */
export async function readCards(
  ctx: Context,
  health: Health,
  sessions: readonly Session[] = listSessions(ctx.root),
): Promise<Cards> {
  const { root } = ctx;
  const refs = allRequests(root, sessions, (path) =>
    health.push(`${path} is left out, as its request id is not valid.`),
  );
  const current = orReport(health, () => currentSession(ctx));
  const open = byPriority(openAmong(root, refs), current);
  const openPaths = new Set(open.map(({ paths }) => paths));
  const read = [
    ...open.map((summary) => readOpen(root, summary)),
    ...refs.filter(({ paths }) => !openPaths.has(paths)).map((ref) => readEnded(root, ref)),
  ];
  const requests = read.flatMap(({ found }) => ("proof" in found ? found : []));
  const benchOf = shareWorkbench(ctx, requests);
  let bench: Workbench | undefined;

  const weigh = async ({ found, isOpen }: Reading): Promise<Standing> => {
    if (found instanceof PeaksError) throw found;
    if (!("proof" in found)) return found;
    let code = noCode;
    if (hasSnapshots(root, found)) {
      bench = await benchOf(found);
      code = codeOf(found, bench);
    }
    if (isOpen) return standingOf(found, code);
    return { step: "done", status: code === noCode ? "unverified" : outcomeOf(found, code) };
  };
  const cards: Card[] = [];
  for (const reading of read) {
    const { summary, isOpen, found } = reading;
    const standing = await weigh(reading).catch((error: unknown): Standing => {
      if (!(error instanceof PeaksError)) throw error;
      const why = error.message;
      health.push(why);
      return isOpen
        ? { step: null, status: "damaged", why }
        : { step: "done", status: "unverified", why };
    });
    cards.push(toCard(ctx, "proof" in found ? found : summary, standing, health));
  }
  return { cards, gitStatus: bench?.tree.status };
}
