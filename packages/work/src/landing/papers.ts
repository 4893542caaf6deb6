import { posix } from "node:path";
import {
  contentOf,
  git,
  idOf,
  ignoredAmong,
  type Repo,
  readTree,
  storeText,
  storeVersions,
  type Version,
  versionsIn,
} from "@peaks/git";
import { exists, layout, listFiles, readText, remove, writeText } from "@peaks/runtime-fs";
import { filesUnder } from "@peaks/session";
import { withStatus } from "../claim.js";
import type { Stage } from "../format/terms.js";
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

/** A free name in the group's checkout for a note, or the one that has its text already. */
function placeFor(home: string, path: string, text: string): string {
  let free = path;
  for (let n = 2; isNote(path) && (readText(home, free) ?? text) !== text; n++)
    free = path.replace(/\.md$/i, `-${n}.md`);
  return free;
}

/** Moves what was written in a worktree's notes and group files to the group's checkout, which they land from. */
export function collectPapers(worktree: Repo, place: Place): void {
  const tree = readTree(worktree);
  const inHead = versionsIn(worktree, "HEAD");
  const notes = filesUnder(worktree.root, layout.memory);
  const edited = [...dirtyPaths(worktree)].filter((path) => isPaper(place, path) && inHead(path));
  for (const path of notes.filter((each) => !inHead(each))) {
    const text = readText(worktree.root, path) ?? "";
    const free = placeFor(place.root, path, text);
    if (!exists(place.root, free)) writeText(place.root, free, text);
    remove(worktree.root, path);
  }
  for (const path of edited) {
    const file = { path, before: inHead(path), after: inHead(path) };
    const theirs = contentOf(place.root, path);
    const onto = theirs && `100644 ${tree.store.learn(theirs, idOf(file.before ?? ""))}`;
    const merged = tree.store.replay(
      { ...file, after: tree.read([file]).get(path) ?? null },
      onto ?? null,
    );
    // An edit that conflicts stays where it is, and so keeps the worktree.
    if (merged === undefined) continue;
    if (merged) writeText(place.root, path, tree.store.read(path, merged) ?? theirs ?? "");
    else remove(place.root, path);
    git(worktree, ["checkout", "--quiet", "HEAD", "--", `:(literal)${path}`]);
  }
}

/** Puts in git the group's files as they will be with a WD COMPLETE, and the new notes. Gives their versions, to go on top of `commit`. */
export async function storePapers(
  repo: Repo,
  place: Place,
  { id, behind }: { id: string; behind: readonly string[] },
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

  // One that was done in this checkout is stored as COMPLETE, which a clone must not see before it has the code.
  const stages = new Map<string, Stage>([
    ...behind.map((other) => [other, "IMPLEMENTING"] as const),
    [id, "COMPLETE"],
  ]);
  const group = await readGroup(place, stages);
  const edits = new Map([[manifestPath(place), (text: string) => withTable(text, group.wds)]]);
  for (const [each, stage] of stages)
    edits.set(requireWd(group, each).path, (text) => withStatus(text, stage));
  for (const [path, edit] of edits) {
    const text = ignored.has(path) ? undefined : readText(repo.root, path);
    if (text !== undefined) versions.set(path, storeText(repo, path, edit(text)));
  }
  return versions;
}
