import { posix } from "node:path";
import type { Change, Code, Edit } from "@peaks/gates";
import { changesAskedAbout, noCode } from "@peaks/gates";
import { strayHome } from "@peaks/gates/documents";
import {
  type Base,
  byPath,
  changedSince,
  classifier,
  type FileChange,
  idOf,
  keepListing,
  type OwnChange,
  type Repo,
  readOwnChange,
  readTree,
  statOf,
  statusOf,
  type Tree,
} from "@peaks/git";
import { type FileClasses, findWorkTree } from "@peaks/runtime-fs";
import { once } from "@peaks/text";
import { inheritFromClosed } from "./closed-work.js";
import { ledgerPath } from "./ledger-file.js";
import type { RequestRef } from "./list.js";
import { baseHere, onOtherMachine } from "./other-clone.js";
import { type Request, readRequest } from "./request.js";
import { baseOf, recordedFiles, type Summary } from "./summary.js";

/** A request with its code: what the rules are asked about. */
export interface Subject {
  request: Request;
  code: Code;
  /** The look at the working tree that `code` comes from, and the request's base as of that. Both need git. */
  tree?: Tree;
  base?: Base;
}

export interface Look {
  /** A look at the working tree to use, instead of taking one. */
  tree?: Tree;
  /** The code is going to be recorded, so every file's content is needed, and copies may be kept. */
  recording?: boolean;
}

/** A look at the working tree, if the project is in a repository. */
export function lookAt(repo: Repo): Tree | undefined {
  return findWorkTree(repo.root) ? readTree(repo) : undefined;
}

/** Gives a function that says what kind of file a change is to. */
export async function describer(fileClasses: FileClasses): Promise<(file: FileChange) => Change> {
  const classOf = await classifier(fileClasses);
  return ({ path, before, after }) => {
    // Most commands never ask, and compiling the patterns takes milliseconds. A workflow file left
    // in the root counts as docs, so that putting it away outdates no review.
    const fileClass = once(() => ((!before || !after) && strayHome(path) ? "docs" : classOf(path)));
    return {
      path,
      status: statusOf({ path, before, after }),
      get class() {
        return fileClass();
      },
    };
  };
}

/** When a file was last changed. For one that is gone, its folder tells. */
function timesOf(
  root: string,
  { path, before, after }: FileChange,
): Pick<Edit, "modifiedAt" | "touchedAt"> {
  const stats = statOf(root, path);
  if (!stats && path !== ".")
    return timesOf(root, { path: posix.dirname(path), before: null, after: null });
  const modeOnly = before && after && idOf(before) === idOf(after);
  return { modifiedAt: modeOnly ? undefined : stats?.mtimeMs, touchedAt: stats?.ctimeMs ?? 0 };
}

const ownChanges = new WeakMap<Tree, Map<string, OwnChange & { moved: boolean }>>();

/** A request's own change. One command asks several times, and git is asked only once. */
function ownChangeOf(
  request: Request,
  tree: Tree,
  recording: boolean,
): OwnChange & { moved: boolean } {
  const { state, ledger } = request;
  const key = `${ledgerPath(request)} ${ledger.length} ${recording}`;
  const known = ownChanges.get(tree) ?? new Map();
  ownChanges.set(tree, known);
  if (known.has(key)) return known.get(key);
  const recordedBase = baseOf(request);
  const mentioned = once(() => byPath([...state.changes.values()].flat()));
  const own = readOwnChange(tree, {
    base: inheritFromClosed(tree, request, baseHere(tree, request, recordedBase)),
    recorded: recordedFiles(state),
    since: state.base?.since ?? 0,
    skim: (path) => !recording && !mentioned().has(path),
  });
  if (recording && !own.elsewhere && own.base.commit) keepListing(tree.repo, own.base.commit);
  known.set(key, { ...own, moved: own.base !== recordedBase });
  return known.get(key);
}

/** Reads what has become of a request's code. It writes nothing unless it is `recording`. */
export async function withCode(repo: Repo, request: Request, look: Look = {}): Promise<Subject> {
  const { state } = request;
  const describe = await describer(state.policy?.fileClasses ?? request.config.fileClasses);
  const changesOf = (files: FileChange[]): Change[] | undefined =>
    state.base?.guessed ? undefined : files.map(describe);
  // A closed request never goes stale, and this working tree says nothing of another checkout's.
  if (state.closed || request.home) {
    const tree = state.closed && look.tree;
    const files = recordedFiles(state);
    return { request, code: { files, changes: changesOf(files) }, tree, base: baseOf(request) };
  }
  const tree = look.tree ?? lookAt(repo);
  if (!tree) return { request, code: noCode };

  const { unfinished } = tree;
  const own = unfinished ? undefined : ownChangeOf(request, tree, look.recording ?? false);
  const obstacle = unfinished
    ? { unfinished }
    : own && (own.elsewhere ?? onOtherMachine(tree, request, own.files));
  const files = own && !obstacle ? own.files : recordedFiles(state);
  const edit = (file: FileChange): Edit => Object.assign(describe(file), timesOf(repo.root, file));
  const since = changesAskedAbout(request).flatMap((id) => {
    const earlier = state.changes.get(id);
    return earlier ? [[id, changedSince(tree, earlier, files).map(edit)] as const] : [];
  });
  const isAskedAboutChecks = !obstacle && state.questions.some(({ about }) => about === "checks");
  const code: Code = {
    files,
    obstacle,
    changes: changesOf(files),
    since: Object.fromEntries(since),
    movedBase: own?.moved ? own.base : undefined,
    rules: isAskedAboutChecks
      ? await (await import("./policy.js")).currentRules(request, tree, files)
      : undefined,
  };
  return { request, code, tree, base: own && !obstacle ? own.base : baseOf(request) };
}

/** Reads a request and its code. */
export function readSubject(repo: Repo, ref: RequestRef | Summary, look?: Look): Promise<Subject> {
  return withCode(repo, readRequest(repo.root, ref, repo.env), look);
}

/** The files of a closed request that are no longer as it left them. */
export function changedSinceClosing(tree: Tree, { state }: Summary): string[] {
  const files = recordedFiles(state);
  const onDisk = tree.read(files);
  return files.filter(({ path, after }) => onDisk.get(path) !== after).map(({ path }) => path);
}

/** The commit to go back to in order to undo a request, if there is one. */
export function rollbackPoint({ request, base = baseOf(request) }: Subject): string | null {
  return request.state.base?.guessed || base.folded.length > 0 ? null : base.commit;
}
