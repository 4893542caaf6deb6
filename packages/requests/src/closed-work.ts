import { atLeast, NO_FILES, stateOf } from "@peaks/gates";
import { type Base, byPath, endsLike, type FileChange } from "@peaks/git";
import { attempt, fileInfo, layout, listFiles, listFolders, readText } from "@peaks/runtime-fs";
import { ledgerPath, readLedger } from "./ledger-file.js";
import type { Summary } from "./summary.js";

/** A close that was still being written when a request was last observed is older than it looks. */
const MARGIN_MS = 60_000;

/** The ledgers in this checkout that have been written since a time. */
function ledgersSince(root: string, time: number): string[] {
  const isRecent = (path: string): boolean => (fileInfo(root, path)?.mtimeMs ?? 0) >= time;
  return listFolders(root, layout.runtime)
    .map((session) => `${layout.runtime}/${session}/ledger`)
    .filter(isRecent)
    .flatMap((folder) => listFiles(root, folder).map((name) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".json") && isRecent(path));
}

/** The files with which a request has passed its `implemented` gate, or a later one. */
function implementedWith({ ledger, state }: Summary): FileChange[] {
  return ledger.flatMap((event) =>
    event.type === "passed" && atLeast(event.gate, "implemented")
      ? (state.changes.get(event.change ?? NO_FILES) ?? [])
      : [],
  );
}

/**
 * A request's base, with what other requests in its checkout have closed with since it began. An older
 * request takes a newer one's work for its own, so the newer keeps what it has passed a gate with.
 */
export function inheritFromClosed(root: string, request: Summary, base: Base): Base {
  const { since = 0 } = request.state.base ?? {};
  const lastLook = Date.parse(request.state.observed?.at ?? "") || since;
  const closes = ledgersSince(root, lastLook - MARGIN_MS)
    .filter((path) => path !== ledgerPath(request))
    .flatMap((path) => {
      const ledger = attempt(
        () => readText(root, path)?.includes('"type":"closed"') && readLedger(root, path),
      );
      const { closed, changes, createdAt } = stateOf(Array.isArray(ledger) ? ledger : []);
      const at = Date.parse(closed?.at ?? "");
      const files = changes.get(closed?.change ?? NO_FILES) ?? [];
      const kept = byPath(createdAt < request.state.createdAt ? implementedWith(request) : []);
      return at > since ? { at, files: files.filter(({ path }) => !kept.has(path)) } : [];
    });
  const isKnown = endsLike(base.inherited);
  const fresh = closes
    .sort((a, b) => a.at - b.at)
    .flatMap(({ files }) => files.filter((file) => !isKnown(file)));
  return fresh.length > 0 ? { ...base, inherited: [...base.inherited, ...fresh] } : base;
}
