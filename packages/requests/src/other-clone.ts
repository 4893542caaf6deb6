import type { Obstacle } from "@peaks/gates";
import {
  adoptBase,
  Base,
  byPath,
  endsLike,
  type FileChange,
  isKeyFile,
  presenceIn,
  type Tree,
} from "@peaks/git";
import { parseData } from "@peaks/runtime-fs";
import { ledgerPath } from "./ledger-file.js";
import { baseOf, recordedFiles, type Summary } from "./summary.js";

// What it means for a request's code that another clone has worked on it.

/** The base that another clone has recorded since this one last did. */
export function foreignBase(request: Summary): Base | undefined {
  const { foreign } = request.state.base ?? {};
  return foreign ? parseData(ledgerPath(request), Base, foreign) : undefined;
}

/** The base to count from in this clone, given the `recorded` one. */
export function baseHere(tree: Tree, request: Summary, recorded: Base): Base {
  const { state } = request;
  const foreign = foreignBase(request);
  const own = state.base?.value ? recorded : undefined;
  return foreign ? adoptBase(tree, foreign, own, recordedFiles(state)) : recorded;
}

/** Who has the request's latest code, if it was last seen in another clone and some of it is not here. */
export function onOtherMachine(
  tree: Tree,
  request: Summary,
  current: readonly FileChange[],
): Obstacle | undefined {
  const { state } = request;
  const by = state.observed?.by;
  // Where both went on, each has code of its own.
  if (!by || (state.diverged && current.length > 0)) return undefined;
  const [here, isEarlier] = [byPath(current), endsLike([...state.changes.values()].flat())];
  const absentOf = (files: readonly FileChange[]): FileChange[] => {
    const isPresent = presenceIn(tree, files);
    return files.filter((file) => {
      const own = here.get(file.path);
      const isEditedHere = own && !isEarlier(own);
      return !isPresent(file) && !isEditedHere && !isKeyFile(file.path);
    });
  };
  const absent = byPath(absentOf(recordedFiles(state)));
  if (absent.size === 0) return undefined;
  const { committed, branch } = foreignBase(request) ?? baseOf(request);
  const inCommits = committed.filter(({ path }) => absent.has(path));
  return {
    by,
    committedOn: (absentOf(inCommits).length > 0 && branch) || undefined,
    fetchedFor: state.sent === state.observed?.change ? request.id : undefined,
  };
}
