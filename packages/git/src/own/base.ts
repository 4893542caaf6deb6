import * as v from "valibot";
import { FileChange } from "../code/file-change.js";

const commitId = v.nullable(v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/)));
const changes = v.optional(v.array(FileChange), () => []);

/** What a request's own change is counted from, as of one position of HEAD. `followBase` moves it on. */
export const Base = v.object({
  /** The newest commit that holds none of its work. */
  commit: commitId,
  head: commitId,
  branch: v.nullable(v.string()),
  /** Names the newest entry of HEAD's reflog, so that later moves can be told from earlier ones. */
  mark: v.optional(v.string()),
  /** The commits that were made for it. */
  commits: v.optional(v.array(v.object({ id: v.string(), print: v.string() })), () => []),
  /** The part of its change that `head` holds. */
  committed: changes,
  /** Others' work in this checkout: what was uncommitted at the start, and what other requests closed with. */
  inherited: changes,
  /** Its work inside `commit` itself, where that replaced a commit which git has since pruned. */
  folded: changes,
});
export type Base = v.InferOutput<typeof Base>;

/** A base at a commit, with nothing known of what has happened since. */
export function baseAt(commit: string | null, branch: string | null = null): Base {
  return v.parse(Base, { commit, head: commit, branch });
}
