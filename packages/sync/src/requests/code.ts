import { isUtf8 } from "node:buffer";
import { changeId } from "@peaks/gates";
import {
  byPath,
  contentOf,
  endsLike,
  type FileChange,
  git,
  idOf,
  isExcluded,
  isKeyFile,
  modeOf,
  type Tree,
} from "@peaks/git";
import type { Subject } from "@peaks/requests";
import { layout, orAbsent, PeaksError, relativePath, resolveInside } from "@peaks/runtime-fs";
import { hasSecret, nameSome, sortBy } from "@peaks/text";
import type { Code } from "./parcel.js";

const [MAX_FILE_BYTES, MAX_CODE_BYTES] = [1024 * 1024, 8 * 1024 * 1024];

function hooksFolderOf({ repo }: Tree): string {
  return relativePath(repo.root, git(repo, ["rev-parse", "--git-path", "hooks"]).trim());
}

/** Files whose commands run by themselves: peaks' checks, and the hooks of git and of agent hosts. */
function suppliesCommands(path: string, hooksFolder: string): boolean {
  const hooks =
    /^(\.(husky|githooks|codex|gemini|opencode)\/|\.(claude\/settings|cursor\/hooks)[^/]*$|\.mcp\.json$|opencode\.json)/i;
  return (
    path.toLowerCase() === layout.config ||
    path.startsWith(`${hooksFolder}/`) ||
    hooks.test(path) ||
    isExcluded(path, false)
  );
}

/** Why a file must not travel, if it must not. */
function objectionTo(
  { store }: Tree,
  { path, before, after }: FileChange,
  content?: Buffer,
): string | undefined {
  if (!after) return undefined;
  if (!modeOf(after).startsWith("100")) return "it is a link or a submodule";
  if (!content || content.length > MAX_FILE_BYTES) return "it is over 1 MB";
  const committed = new Set(before ? store.read(path, before)?.toString().split("\n") : []);
  const added = content
    .toString()
    .split("\n")
    .filter((line) => !committed.has(line));
  return isKeyFile(path) || hasSecret(added.join("\n")) ? "it looks like a secret" : undefined;
}

/** The uncommitted part of a request's own change, and the files that are left out of it, each with the reason. */
export function packCode(
  { request, code }: Subject,
  tree: Tree,
): { code?: Code; leftOut: { path: string; why: string }[] } {
  const own = byPath(code.files);
  const [files, leftOut]: [Code["files"], { path: string; why: string }[]] = [[], []];
  const hooks = hooksFolderOf(tree);
  let room = MAX_CODE_BYTES;
  for (const file of tree.uncommitted().filter(({ path }) => own.has(path))) {
    const { path, after } = file;
    const content = after
      ? (tree.store.read(path, after) ?? contentOf(tree.repo.root, path))
      : Buffer.alloc(0);
    const why =
      (suppliesCommands(path, hooks)
        ? "it sets commands to run"
        : objectionTo(tree, file, content)) ??
      ((content?.length ?? 0) > room ? "the request's code is over 8 MB" : undefined);
    if (why || !content) leftOut.push({ path, why: why ?? "" });
    else {
      const encoding = isUtf8(content) ? "utf8" : "base64";
      files.push({ ...file, encoding, content: content.toString(encoding) });
      room -= content.length;
    }
  }
  const seenHere = request.ledger.flatMap((event) =>
    event.type === "observed" && !event.by ? event.change : [],
  );
  const replaces = [...new Set(seenHere)].flatMap(
    (change) => request.state.changes.get(change) ?? [],
  );
  return {
    leftOut,
    code: files.length > 0 ? { change: changeId(code.files), files, replaces } : undefined,
  };
}

/** Whether a path leads to itself, through no link. */
function isPlain(root: string, path: string): boolean {
  const real = orAbsent(() => resolveInside(root, path));
  return real !== undefined && relativePath(root, real) === path;
}

/**
 * Writes another clone's uncommitted code, all of it or none, and gives the files written. It is merged
 * into newer committed code, and takes the place of nothing uncommitted but what it was made from.
 */
export function bringCode(tree: Tree, { files, replaces }: Code): string[] {
  const { repo, store } = tree;
  const { root } = repo;
  const onDisk = tree.read(files);
  const dirty = byPath(tree.uncommitted());
  const isReplaced = endsLike(replaces);
  const hooks = hooksFolderOf(tree);
  const planned = files.map((file) => {
    const { path, before } = file;
    const present = onDisk.get(path) ?? null;
    const after =
      file.after &&
      `${modeOf(file.after)} ${store.learn(Buffer.from(file.content, file.encoding), idOf(file.after))}`;
    const merged = store.replay({ path, before, after }, present);
    const fitted = merged === present || !dirty.has(path) ? merged : undefined;
    const version = isReplaced({ path, before, after: present }) ? after : fitted;
    const isFile = !version || modeOf(version).startsWith("100");
    const isAllowed = isFile && isPlain(root, path) && !suppliesCommands(path, hooks);
    return { path, present, version: isAllowed ? version : undefined };
  });
  const blocked = planned.filter(({ version }) => version === undefined).map(({ path }) => path);
  const inTheWay = blocked.filter((path) => dirty.has(path));
  if (inTheWay.length > 0)
    throw new PeaksError(
      "UNCOMMITTED_OVERLAP",
      `Its code is not brought, as it would overwrite ${nameSome(inTheWay)}. Put that aside, and accept again.`,
    );
  if (blocked.length > 0)
    throw new PeaksError(
      "MERGE_CONFLICT",
      `Its code is not brought, as it does not fit ${nameSome(blocked)} here.`,
    );
  store.keep([]);
  const due = planned.filter(({ present, version }) => version !== present);
  for (const { path, version } of sortBy(due, (file) => !!file.version))
    store.write(path, version ?? null);
  return due.map(({ path }) => path);
}
