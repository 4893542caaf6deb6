import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  attempt,
  type Context,
  exists,
  FORMAT_VERSION,
  fileInfo,
  layout,
  orAbsent,
  readJson,
  writeJson,
} from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import * as v from "valibot";

/** The part of a session's first `Standing` that hooks and the status line need. */
const BriefStanding = v.object({
  requestId: v.string(),
  step: v.string(),
  repairCycle: v.number(),
  hasObstacle: v.boolean(),
  /** How many more requests are open in the session. */
  others: v.number(),
});
export type BriefStanding = v.InferOutput<typeof BriefStanding>;

const Cache = v.object({ stamp: v.number(), standing: v.nullable(BriefStanding) });

/** These change all the time, and have no bearing on a request's step. */
const BOOKKEEPING = /^(checkpoints|session\.json)/;

/** A number that changes whenever any document in a folder does. */
function stampOf(root: string, folder: string): number {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !BOOKKEEPING.test(name) && !name.endsWith(".lock"))
    .reduce((sum, entry) => {
      const path = `${folder}/${entry.name}`;
      if (entry.isDirectory()) return sum + stampOf(root, path);
      const { ctimeMs = 0, size = 0 } = fileInfo(root, path) ?? {};
      return sum + (ctimeMs % 1e9) + size;
    }, 0);
}

/**
 * The standing as it was when a document or the ledger last changed. Hooks and the status line ask
 * far more often than that, and working it out runs git.
 */
export async function cachedStanding(
  ctx: Context,
  session: Session,
): Promise<BriefStanding | null> {
  const { root } = ctx;
  if (!fileInfo(root, session.dir)) return null;
  const path = `${layout.cache}/${session.dir.split("/").at(-1)}.standing.json`;
  const stamp = stampOf(root, session.dir) + (fileInfo(root, layout.config)?.ctimeMs ?? 0);
  const cache = orAbsent(() => readJson(root, path, Cache));
  if (cache?.stamp === stamp) return cache.standing;
  const standing = await (await import("./standing.js")).briefStanding(ctx, session);
  if (exists(root, layout.cache))
    attempt(() => writeJson(root, path, { version: FORMAT_VERSION, stamp, standing }));
  return standing;
}
