import { isDeepStrictEqual } from "node:util";
import type { RequestState } from "@peaks/gates";
import { atLeast, NO_FILES, stateOf } from "@peaks/gates";
import type { Tree } from "@peaks/git";
import { type Base, byPath, endsLike, type FileChange, presenceIn } from "@peaks/git";
import { attempt, fileInfo, layout, listFiles, listFolders, readText } from "@peaks/runtime-fs";
import { ledgerPath, readLedger } from "./ledger-file.js";
import type { Summary } from "./summary.js";
import { baseOf, recordedFiles } from "./summary.js";

/** A close that was still being written when a request was last observed is older than it looks. */
const MARGIN_MS = 60_000;
/** File times lag the clock by up to this. */
const CLOCK_GRAIN_MS = 20;

/** The ledgers in this checkout that have been written since a time. */
function ledgersSince(root: string, time: number): string[] {
  const isRecent = (path: string): boolean => (fileInfo(root, path)?.mtimeMs ?? 0) >= time;
  return listFolders(root, layout.runtime)
    .map((session) => `${layout.runtime}/${session}/ledger`)
    .filter(isRecent)
    .flatMap((folder) => listFiles(root, folder).map((name) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".json") && isRecent(path));
}

/** The files with which a request last passed its `implemented` gate, or a later one. */
function implementedWith({ ledger, state }: Summary): FileChange[] {
  const passes = ledger.filter((event) => event.type === "passed");
  const last = passes.findLast(({ gate }) => atLeast(gate, "implemented"));
  return state.changes.get(last?.change ?? NO_FILES) ?? [];
}

/**
 * Of what another request closed with, the part that is not this one's. Two requests in one checkout
 * both see an edit, so this one keeps what it has passed a gate with where the other is older, has
 * swept up all of it, or closed on another branch.
 */
function othersWork(tree: Tree, request: Summary, other: RequestState): FileChange[] {
  const [own, theirs] = [implementedWith(request), recordedFiles(other)];
  const closedWith = byPath(theirs);
  const isSweptUp = own.every((file) => isDeepStrictEqual(file, closedWith.get(file.path)));
  const isPresent = presenceIn(tree, theirs);
  const isSameBranch = baseOf({ ...request, state: other }).branch === tree.status.branch;
  const isOlder = other.createdAt < request.state.createdAt;
  const kept = byPath(isOlder || isSweptUp || !isSameBranch ? own : []);
  return theirs.filter((file) => !kept.has(file.path) && (isPresent(file) ?? isSameBranch));
}

/** A request's base, with what other requests in its checkout have closed with since it began. */
export function inheritFromClosed(tree: Tree, request: Summary, base: Base): Base {
  const { root } = tree.repo;
  const { since = 0 } = request.state.base ?? {};
  const lastLook = Date.parse(request.state.observed?.at ?? "") || since;
  const isKnown = endsLike(base.inherited);
  const fresh = ledgersSince(root, Math.max(since - CLOCK_GRAIN_MS, lastLook - MARGIN_MS))
    .filter((path) => path !== ledgerPath(request))
    .flatMap((path) => {
      const ledger = attempt(
        () => readText(root, path)?.includes('"type":"closed"') && readLedger(root, path),
      );
      const state = stateOf(Array.isArray(ledger) ? ledger : []);
      const at = Date.parse(state.closed?.at ?? "");
      return at > since && !state.closed?.by ? { at, state } : [];
    })
    .sort((a, b) => a.at - b.at)
    .flatMap(({ state }) => othersWork(tree, request, state))
    .filter((file) => !isKnown(file));
  return fresh.length > 0 ? { ...base, inherited: [...base.inherited, ...fresh] } : base;
}
