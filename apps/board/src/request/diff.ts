import {
  contentOf,
  diffText,
  type FileChange,
  isKeyFile,
  modeOf,
  openStore,
  statOf,
  statusOf,
} from "@peaks/git";
import type { Subject } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { redact } from "@peaks/text";
import { parsePatch } from "diff";
import type { CardTarget } from "../overview/card.js";
import { readTarget } from "./find.js";

export interface ChangedFile {
  path: string;
  status: ReturnType<typeof statusOf>;
  /** It differs whenever the file's diff may. */
  stamp: string;
}

export interface FileDiff {
  /** Each line of a `text` begins with `+`, `-`, a space or `\`, as in a patch. */
  hunks: { oldStart: number; newStart: number; text: string }[];
  /** What the hunks do not show. */
  remark?: string;
}

const MAX_BYTES = 2_000_000;

/** The files of a request's own change. */
export function changedFiles(root: string, { code }: Subject): ChangedFile[] {
  return code.files.map((file) => ({
    path: file.path,
    status: statusOf(file),
    // A new file may not have been hashed, so its time has to tell.
    stamp: `${file.before} ${file.after} ${statOf(root, file.path)?.mtimeMs}`,
  }));
}

function whyHidden(path: string, sides: readonly (Buffer | undefined)[]): string | undefined {
  if (isKeyFile(path)) return "Its name says that it holds secrets, so it is not shown.";
  if (sides.includes(undefined)) return "One of its versions is too large, or is no longer kept.";
  if (sides.some((side) => side?.includes(0))) return "It is a binary file.";
  if (sides.some((side) => side && side.length > MAX_BYTES)) return "It is too large to show.";
  return undefined;
}

/** `isOnDisk` says that the change ends in the working tree, where a version that git lacks can be read. */
function diffOf(ctx: Context, { path, before, after }: FileChange, isOnDisk: boolean): FileDiff {
  const store = openStore(ctx);
  const [none, onDisk] = [Buffer.alloc(0), isOnDisk ? contentOf(ctx.root, path) : undefined];
  const old = before ? store.read(path, before) : none;
  const fresh = after ? (store.read(path, after) ?? onDisk) : none;
  const hidden = whyHidden(path, [old, fresh]);
  if (hidden) return { hunks: [], remark: hidden };
  // Whole versions are redacted, since a hunk may hold a key's lines without its header.
  const read = (_: string, side: string) =>
    Buffer.from(redact(String(side === "old" ? old : fresh)));
  const patch = diffText({ ...store, read }, [{ path: "file", before: "old", after: "new" }]);
  const hunks = parsePatch(patch)
    .flatMap((file) => file.hunks)
    .map(({ oldStart, newStart, lines }) => ({ oldStart, newStart, text: lines.join("\n") }));
  if (before && after && modeOf(before) !== modeOf(after))
    return { hunks, remark: `Its mode went from ${modeOf(before)} to ${modeOf(after)}.` };
  if (hunks.length > 0) return { hunks };
  return { hunks, remark: before && after ? "Only redacted values differ." : "It is empty." };
}

/** The redacted diff of one of a request's own files. Any other path is `OUTSIDE_CHANGE`. */
export async function readFileDiff(
  board: Context,
  target: CardTarget,
  path: string,
): Promise<FileDiff> {
  const { subject, checkout } = await readTarget(board, target);
  const file = subject?.code.files.find((each) => each.path === path);
  if (!subject || !file)
    throw new PeaksError("OUTSIDE_CHANGE", `${path} is no part of ${target.requestId}'s change.`);
  return diffOf(checkout.ctx, file, !subject.request.state.closed && !subject.code.obstacle);
}
