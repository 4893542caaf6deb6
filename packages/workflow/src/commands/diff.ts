import { NO_FILES, outdating } from "@peaks/gates";
import { changedSince, diffText, readTree } from "@peaks/git";
import { readSubject, requireRequest, type Target } from "@peaks/requests";
import type { Context, Report } from "@peaks/runtime-fs";

export interface Diff {
  requestId: string;
  files: string[];
  /** A unified diff. */
  diff: string;
}

/** A request's own change or, with `sinceReview`, what has changed since its first outdated document. */
export async function diff(
  ctx: Context,
  options: Target & { sinceReview?: boolean },
): Promise<Report<Diff>> {
  const tree = readTree(ctx);
  const { request, code } = await readSubject(ctx, requireRequest(ctx, options), { tree });
  const [since] = request.evidence
    .map((evidence) => outdating(evidence, request, code))
    .filter(({ files }) => files.length > 0);
  // With no record left of what a document covered, the whole change is what to look at.
  const reviewed = request.state.changes.get(since?.change ?? NO_FILES) ?? [];
  const files = options.sinceReview
    ? since
      ? changedSince(tree, reviewed, code.files)
      : []
    : code.files;
  return {
    data: {
      requestId: request.id,
      files: files.map(({ path }) => path),
      diff: diffText(tree.store, files),
    },
  };
}
