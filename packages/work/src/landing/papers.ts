import { posix } from "node:path";
import {
  fromTop,
  ignoredAmong,
  type Repo,
  readStatus,
  readTree,
  storeText,
  storeVersions,
  type Version,
  versionsIn,
} from "@peaks/git";
import { exists, layout, listFiles, readText, remove, writeText } from "@peaks/runtime-fs";
import { withStatus } from "../claim.js";
import { requireWd } from "../group.js";
import type { Place } from "../place.js";
import { readGroup } from "../read.js";
import { manifestPath, withTable } from "../resolve.js";
import { committable } from "../shared-files.js";
import { dirtyPaths } from "./passed.js";

// The files of peaks that go into a landing's commit. They are taken from the group's checkout.

const isNote = (path: string): boolean =>
  path.startsWith(`${layout.memory}/`) && /\.md$/i.test(path);

function isPaper({ dir }: Place, path: string): boolean {
  const name = posix.basename(path);
  if (posix.dirname(path) === dir) return committable.test(name);
  const isSetting = /^\.git(ignore|attributes)$/.test(name) && path.startsWith(`${layout.memory}/`);
  return isNote(path) || isSetting || path === layout.timeline || path === layout.attributes;
}

/** Moves the notes that were added in a worktree to the group's checkout, each under a name that is free there. */
export function collectNotes(worktree: Repo, home: string): void {
  const toRoot = fromTop(worktree);
  const added = readStatus(worktree).entries.flatMap(({ path, code }) =>
    code === "??" ? toRoot(path) : [],
  );
  for (const path of added.filter((each) => each.startsWith(`${layout.memory}/`))) {
    const text = readText(worktree.root, path) ?? "";
    let free = path;
    for (let n = 2; isNote(path) && (readText(home, free) ?? text) !== text; n++)
      free = path.replace(/\.md$/i, `-${n}.md`);
    if (!exists(home, free)) writeText(home, free, text);
    remove(worktree.root, path);
  }
}

/** Puts in git the group's files as they will be with a WD COMPLETE, and the new notes. Gives their versions, to go on top of `commit`. */
export async function storePapers(
  repo: Repo,
  place: Place,
  id: string,
  commit: string,
): Promise<Map<string, Version>> {
  const tree = readTree(repo);
  const [inHead, inCommit] = [versionsIn(repo, "HEAD"), versionsIn(repo, commit)];
  const own = listFiles(repo.root, place.dir).map((name) => `${place.dir}/${name}`);
  const candidates = [...new Set([...own, ...dirtyPaths(repo)])].filter((path) =>
    isPaper(place, path),
  );
  const ignored = ignoredAmong(repo, candidates);
  const files = candidates
    .filter((path) => !ignored.has(path))
    .map((path) => ({ path, before: inHead(path), after: inHead(path) }));
  const onDisk = tree.read(files);
  const versions = new Map<string, Version>();
  for (const { path, before } of files) {
    const after = onDisk.get(path) ?? null;
    // The group's own files say what is so. Any other may have changed on the target too.
    const version = path.startsWith(`${place.dir}/`)
      ? after
      : tree.store.replay({ path, before, after }, inCommit(path));
    if (version !== undefined && version !== inCommit(path)) versions.set(path, version);
  }
  storeVersions(tree, versions);

  const group = await readGroup(place, [id]);
  const edits = {
    [requireWd(group, id).path]: (text: string) => withStatus(text, "COMPLETE"),
    [manifestPath(place)]: (text: string) => withTable(text, group.wds),
  };
  for (const [path, edit] of Object.entries(edits)) {
    const text = ignored.has(path) ? undefined : readText(repo.root, path);
    if (text !== undefined) versions.set(path, storeText(repo, path, edit(text)));
  }
  return versions;
}
