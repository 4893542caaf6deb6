import { goneCode, type RequestRef } from "@peaks/requests";
import { attempt, type Context, PeaksError } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import { load } from "./load.js";

/** Writes a request's code that has gone from the working tree again, as it was last recorded. */
export async function putCodeBack(
  ctx: Context,
  ref: RequestRef,
): Promise<{ data: { brought?: string[] }; warnings: string[] }> {
  const subject = await load(ctx, ref);
  // Deletions come first, as a file may stand where a folder is to be.
  const gone = [...goneCode(subject)].sort(([, a], [, b]) => Number(!!a) - Number(!!b));
  const [brought, lost]: [string[], string[]] = [[], []];
  for (const [path, version] of gone) {
    const hasFailed =
      version === undefined ||
      attempt(() => subject.tree?.store.write(path, version)) instanceof PeaksError;
    (hasFailed ? lost : brought).push(path);
  }
  return {
    data: { brought: brought.length > 0 ? brought : undefined },
    warnings:
      lost.length > 0
        ? [`Its changes to ${nameSome(lost)} cannot be brought back, and have to be made again.`]
        : [],
  };
}
