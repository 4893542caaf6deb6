import { LedgerEvent } from "@peaks/gates";
import { Base, FileChange } from "@peaks/git";
import { MAX_DOCUMENT_BYTES } from "@peaks/runtime-fs";
import { StoredCheckpoint } from "@peaks/session";
import * as v from "valibot";
import { Id, Label, Path } from "../outside.js";

const Version = v.nullable(v.pipe(v.string(), v.regex(/^\d{6} [\w-]{1,64}$/)));
const File = v.object({ ...FileChange.entries, path: Path, before: Version, after: Version });

/** The paths and versions in an event, which peaks reads files by. */
const Mentions = v.looseObject({
  by: v.optional(Label),
  log: v.optional(Path),
  files: v.optional(v.array(File)),
  conflicts: v.optional(v.array(Path)),
  results: v.optional(v.array(v.looseObject({ log: v.optional(Path) }))),
  base: v.optional(
    v.looseObject({
      ...Base.entries,
      ...Object.fromEntries(
        ["committed", "inherited", "folded"].map((key) => [key, v.optional(v.array(File))]),
      ),
    }),
  ),
});
const Event = v.pipe(
  Mentions,
  v.transform((event): unknown => event),
  LedgerEvent,
);

const DocumentPath = v.pipe(
  Path,
  v.regex(
    /^((prd|ui|rd|qa|sc|txt|audit|system)\/([\w-]+\/)?[^\\/:.\p{Cc}][^\\/:\p{Cc}]*\.md|mut\/mut-report\.json)$/u,
    ({ input }) => `${JSON.stringify(input.slice(0, 200))} is no place for a document`,
  ),
);

/** `at` is when it was written, in milliseconds. */
const Document = v.object({
  text: v.pipe(
    v.string(),
    v.maxBytes(MAX_DOCUMENT_BYTES, "it is over the 5 MB limit for a document"),
  ),
  at: v.pipe(v.number(), v.minValue(0), v.maxValue(1e13)),
});
export type Document = v.InferOutput<typeof Document>;

/** The uncommitted part of a request's own change. */
const Code = v.object({
  /** The id of that change. */
  change: v.string(),
  files: v.array(
    v.object({ ...File.entries, content: v.string(), encoding: v.picklist(["utf8", "base64"]) }),
  ),
  /** Earlier versions of those files that the sender has worked on from. */
  replaces: v.array(File),
});
export type Code = v.InferOutput<typeof Code>;

/** A request as it travels. Its paths are from its session's folder. */
export const Parcel = v.object({
  version: v.number(),
  id: Id,
  sessionId: Id,
  events: v.pipe(v.array(Event), v.nonEmpty("it has no events")),
  documents: v.record(DocumentPath, Document),
  checkpoint: v.optional(
    v.object({
      name: v.pipe(v.string(), v.regex(/^\d[\w.-]{0,80}\.json$/)),
      // Another machine's worktrees mean nothing here, and recovering one would write at its path.
      content: v.omit(StoredCheckpoint, ["worktrees"]),
    }),
  ),
  code: v.optional(Code),
});
export type Parcel = v.InferOutput<typeof Parcel>;
