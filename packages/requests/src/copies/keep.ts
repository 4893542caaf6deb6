import { readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isAbandoned } from "@peaks/gates";
import { listingPath, objectPath } from "@peaks/git";
import {
  attempt,
  exists,
  FORMAT_VERSION,
  fileInfo,
  formatJson,
  gitHome,
  layout,
  listFolders,
  move,
  readText,
  relativePath,
  remove,
  withLock,
  writeText,
} from "@peaks/runtime-fs";
import { filesUnder, newestCheckpoint } from "@peaks/session";
import { redact } from "@peaks/text";
import { ledgerPath } from "../ledger-file.js";
import type { Request } from "../request.js";
import { baseOf } from "../summary.js";
import { copyName, shelves } from "./place.js";

const MAX_CLOSED_COPIES = 50;

/** Documents that all of a session's requests read. */
export const sessionDocuments: readonly string[] = [
  "rd/project-scan.md",
  "rd/mock-plan.md",
  "system/existing-system.md",
  "ui/design-draft.md",
];

/** The files under a request's session folder that a copy of it needs. Those that make it a request come last. */
export function filesOf(root: string, request: Request): string[] {
  const { id, dir, session, evidence, karpathy, mutation, handoff, paths } = request;
  const checkpoint = newestCheckpoint(root, session, [], ({ requestId }) => requestId === id);
  return [
    ...["session.json", ...sessionDocuments].map((name) => `${dir}/${name}`),
    ...[
      checkpoint?.path,
      karpathy?.path,
      mutation?.reportPath,
      handoff,
      ...evidence.map(({ path }) => path),
    ],
    ...[ledgerPath(request), ...Object.values(paths)],
  ].filter((path) => path !== undefined);
}

/** Where the listing of a request's base and the versions of its files are, if peaks has kept them. */
function codeOf(request: Request): string[] {
  const { commit } = baseOf(request);
  const changes = [...request.state.changes.values()].flat();
  const versions = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  return [...(commit ? [listingPath(commit)] : []), ...versions.map(objectPath)];
}

/** Copies a file unless the copy has its time already. The time is kept, as it says what a review covers. */
export function copyFile(fromRoot: string, from: string, toRoot: string, to: string): void {
  const mtime = fileInfo(fromRoot, from)?.mtimeMs;
  if (mtime === undefined || Math.abs(mtime - (fileInfo(toRoot, to)?.mtimeMs ?? 0)) < 0.01) return;
  const content = from.endsWith(".md")
    ? redact(readText(fromRoot, from) ?? "")
    : readFileSync(resolve(fromRoot, from));
  writeText(toRoot, to, content, { sync: false, mtime });
}

function updateCopy(
  root: string,
  request: Request,
  { git, folder }: { git: string; folder: string },
): void {
  const { id, session, dir, state, handoff } = request;
  const [open = "", closed = ""] = shelves.map(
    (shelf) => `${folder}/${shelf}/${copyName(request)}`,
  );
  const isOver = handoff !== undefined || isAbandoned(state);
  const [copy, former] = isOver ? [closed, open] : [open, closed];
  const arrives = !exists(git, copy);
  if (exists(git, former) && !move(git, former, copy)) remove(git, former);

  const files = new Map(
    filesOf(root, request).map((path) => [`${copy}/session${path.slice(dir.length)}`, path]),
  );
  const awaitsLanding = state.work && state.closed?.outcome === "passed" && !state.landed;
  for (const path of isOver && !awaitsLanding ? [] : codeOf(request))
    files.set(`${copy}/code${path.slice(layout.code.length)}`, path);
  for (const [to, from] of files) copyFile(root, from, git, to);
  const label = formatJson({
    version: FORMAT_VERSION,
    id,
    sessionId: session.id,
    checkout: relativePath(git, root),
  });
  if (readText(git, `${copy}/copy.json`) !== label)
    writeText(git, `${copy}/copy.json`, label, { sync: false });
  for (const path of filesUnder(git, copy)) {
    if (path !== `${copy}/copy.json` && !exists(root, files.get(path) ?? "\0")) remove(git, path);
  }
  if (isOver && arrives)
    for (const old of closedCopies(root).slice(MAX_CLOSED_COPIES)) remove(git, old.path);
}

/** The copies of closed and abandoned requests, newest first. Their paths are from the git folder. */
function closedCopies(root: string): { path: string; at: number }[] {
  const { git = root, folder } = gitHome(root) ?? {};
  return (folder ? listFolders(git, `${folder}/closed`) : [])
    .map((name) => `${folder}/closed/${name}`)
    .map((path) => ({ path, at: fileInfo(git, `${path}/session/ledger`)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.at - a.at);
}

/** Brings a request's safety copy up to date. Where `.git` cannot be written, there is none. */
export async function keepCopy(root: string, request: Request): Promise<void> {
  const copies = gitHome(root);
  if (!copies || request.isCopy || !exists(root, ledgerPath(request))) return;
  await withLock(root, ledgerPath(request), () => attempt(() => updateCopy(root, request, copies)));
}

/** Names the copies of requests that ended before a time, and with `apply` deletes them. */
export function dropCopies(root: string, before: number, apply: boolean): string[] {
  const old = closedCopies(root).filter(({ at }) => at <= before);
  for (const { path } of apply ? old : []) remove(gitHome(root)?.git ?? root, path);
  return old.map(({ path }) => posix.basename(path));
}
