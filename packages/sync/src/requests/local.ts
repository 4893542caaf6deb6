import { posix, resolve } from "node:path";
import {
  allRequests,
  copyName,
  filesOf,
  ledgerPath,
  lostRequests,
  type Request,
  type RequestRef,
} from "@peaks/requests";
import {
  type Context,
  FORMAT_VERSION,
  fileInfo,
  otherCheckouts,
  readText,
  relativePath,
} from "@peaks/runtime-fs";
import { type Checkpoint, newestCheckpoint } from "@peaks/session";
import { redact } from "@peaks/text";
import type { Home } from "../home.js";
import { withoutOutput } from "./output.js";
import type { Parcel } from "./parcel.js";

/** A request of this clone, and the folder that its paths start from. */
export interface Local {
  root: string;
  ref: RequestRef;
}

export const fileOf = (ref: Pick<RequestRef, "id" | "session">): string =>
  `request.${copyName(ref)}.json`;

/** This clone's requests by their files on the remote: those of every checkout, and those that only the safety copy has. */
export function localRequests({ root }: Context, { git }: Home): Map<string, Local> {
  const present = [root, ...otherCheckouts(root)].flatMap((checkout) =>
    allRequests(checkout).map((ref) => ({ root: checkout, ref })),
  );
  const fromGit = (path: string): string => relativePath(git, resolve(root, path));
  const refs = present.map(({ ref }) => ref);
  const lost = lostRequests(root, refs).map(({ id, session, paths }) => ({
    root: git,
    ref: {
      id,
      isCopy: true,
      session: { id: session.id, dir: fromGit(session.dir) },
      paths: Object.fromEntries(Object.entries(paths).map(([role, path]) => [role, fromGit(path)])),
    },
  }));
  return new Map([...lost, ...present.toReversed()].map((local) => [fileOf(local.ref), local]));
}

export function ledgerTime({ root, ref }: Local): number | undefined {
  return fileInfo(root, ledgerPath(ref))?.mtimeMs;
}

/** A request as it would travel, with any of the `known` documents that it has. Its own events are signed `by`. */
export function pack(root: string, request: Request, by: string, known: readonly string[]): Parcel {
  const { id, session, dir, ledger } = request;
  const own = filesOf(root, request).map((path) => path.slice(dir.length + 1));
  const seconds = ledger
    .flatMap((event) => (event.type === "diverged" ? event.kept : []))
    .flatMap((path) => /\w+\/other-versions\/[^/\\]+$/.exec(path)?.[0] ?? []);
  const documents = [...new Set([...own, ...seconds, ...known])].flatMap((path) => {
    const text = /\.md$|^mut\//.test(path) ? readText(root, `${dir}/${path}`) : undefined;
    const at = fileInfo(root, `${dir}/${path}`)?.mtimeMs ?? 0;
    return text === undefined ? [] : [[path, { text: redact(text), at }] as const];
  });
  const checkpoint = newestCheckpoint(root, session, [], ({ requestId }) => requestId === id);
  return {
    version: FORMAT_VERSION,
    id,
    sessionId: session.id,
    events: ledger.map((event) => ({ ...withoutOutput(event), by: event.by ?? by })),
    documents: Object.fromEntries(documents),
    checkpoint: checkpoint && checkpointOf(checkpoint),
  };
}

function checkpointOf({ path, worktrees: _, ...content }: Checkpoint): Parcel["checkpoint"] {
  return { name: posix.basename(path), content };
}
