import { type Context, fileInfo } from "@peaks/runtime-fs";
import * as v from "valibot";
import { type Home, readNote, writeNote } from "./home.js";
import { listen } from "./remote.js";

/** Left by a sync that had nothing more to do, so that the next can tell as much without reading any request. */
const Quiet = v.object({
  remote: v.string(),
  commit: v.optional(v.string()),
  /** In milliseconds: when the requests were read, and when a lease has to be renewed. */
  since: v.number(),
  until: v.number(),
  /** The files and folders in which any news would show. */
  watched: v.array(v.string()),
});
export type Quiet = v.InferOutput<typeof Quiet>;

/** File times lag the clock by up to this. */
const CLOCK_GRAIN_MS = 20;

/** Notes that all is quiet or, with nothing given, that it may not be. */
export function noteQuiet(home: Home, quiet?: Quiet): void {
  writeNote(home, "quiet", { quiet });
}

/** The remote, if neither it nor this clone has changed since the last sync. */
export function quietRemote(ctx: Context, home: Home, named?: string): string | undefined {
  const quiet = readNote(home, "quiet", v.object({ quiet: v.optional(Quiet) }))?.quiet;
  if (!quiet || (named ?? quiet.remote) !== quiet.remote || ctx.now().getTime() > quiet.until)
    return undefined;
  const { remote, commit = "", since, watched } = quiet;
  if (watched.some((path) => (fileInfo("/", path)?.ctimeMs ?? 0) > since - CLOCK_GRAIN_MS))
    return undefined;
  const listed = listen(ctx, remote, ["ls-remote", "--", remote, home.ref]);
  return listed.split("\t")[0] === commit ? remote : undefined;
}
