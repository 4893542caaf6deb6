import { hashText } from "@peaks/text";
import { PRINT } from "../code/commits.js";
import type { Tree } from "../code/tree.js";
import { askGit, type Repo } from "../run.js";
import type { Base } from "./base.js";

/** One entry of HEAD's reflog. */
interface Entry {
  /** Where HEAD went. */
  commit: string;
  print: string;
  /** Git's word for it, such as `commit (amend): fix rounding`. */
  action: string;
  mark: string;
}

/** How HEAD got from a base to where it is, by its reflog. */
export interface Trail {
  /** Whether the reflog goes back that far. It does not once it has been expired. */
  complete: boolean;
  mark?: string;
  /** Whether HEAD was switched to another branch or commit on the way. */
  switched: boolean;
  /** Whether a reset moved it. */
  reset: boolean;
  /** The commits that the current line of work has stood at, through amends, resets and rebases. */
  line: Set<string | null>;
  /** The commits that were made on that line, with their prints. */
  made: Map<string, string>;
  /** The commits that a rebase of that line copied. */
  picked: Set<string>;
  /** Every commit that was made in this checkout, with the branch that it was made on. */
  madeOn: Map<string, string | null>;
  /** Whether the current branch was first entered with no change of commit, as a new branch is. */
  branchedOff: boolean;
}

const MAX_ENTRIES = 2000;

const SWITCH = /^checkout: moving from \S+ to (\S+)/;
const PICK = /^(rebase|pull)\b[^:]*\(pick\):/;
const REBASE_START = /^(rebase|pull)\b[^:]*\(start\):/;
const REBASE_END =
  /^(?:rebase|pull)\b[^:]*\((?:finish|abort)\): returning to (?:refs\/heads\/)?(\S+)/;
/** Moves to commits that already existed, and merges that git made by itself. */
const ARRIVAL =
  /^(reset|clone|Branch|fetch)\b|^(merge|pull|rebase)\b[^:]*: (Fast-forward|Merge made by)/i;

function makesCommit({ action }: Entry): boolean {
  return ![SWITCH, PICK, REBASE_START, REBASE_END, ARRIVAL].some((kind) => kind.test(action));
}

/** HEAD's reflog, newest first. */
export function readReflog(repo: Repo, limit: number): Entry[] {
  const format = `--format=%H%x00${PRINT}%x00%gd%x00%gs`;
  const log = ["log", "--walk-reflogs", `-${limit}`, "--date=unix", "--no-show-signature", format];
  const lines = askGit(repo, [...log, "HEAD", "--"])?.split("\n") ?? [];
  return lines.filter(Boolean).map((line) => {
    const [commit = "", print = "", , action = ""] = line.split("\0");
    return { commit, print: hashText(print), action, mark: hashText(line) };
  });
}

export function readTrail({ repo, status }: Tree, base: Base): Trail {
  const log = readReflog(repo, MAX_ENTRIES);
  const marked = log.findLastIndex(({ mark }) => mark === base.mark);
  const since = marked < 0 ? log : log.slice(0, marked);
  const before = (index: number): string | null => log[index + 1]?.commit ?? null;
  const branchAfter = ({ action }: Entry): string | undefined =>
    (SWITCH.exec(action) ?? REBASE_END.exec(action))?.[1];
  const branchBefore = (index: number): string | null =>
    since
      .slice(index + 1)
      .map(branchAfter)
      .find(Boolean) ?? base.branch;

  // Going back, each entry that put the line at `tip` says where it stood before that.
  const [line, made, picked] = [
    new Set([status.head]),
    new Map<string, string>(),
    new Set<string>(),
  ];
  let [tip, rebased] = [status.head, status.branch];
  for (const [index, entry] of since.entries()) {
    if (tip === base.head) break;
    if (entry.commit !== tip || SWITCH.test(entry.action)) continue;
    rebased = REBASE_END.exec(entry.action)?.[1] ?? rebased;
    // `git rebase main feat` starts from whichever branch was out, and that is another line.
    if (REBASE_START.test(entry.action) && rebased && (branchBefore(index) ?? rebased) !== rebased)
      break;
    if (makesCommit(entry)) made.set(entry.commit, entry.print);
    if (PICK.test(entry.action)) picked.add(entry.commit);
    tip = before(index);
    line.add(tip);
  }

  const madeOn: Trail["madeOn"] = new Map();
  let branch = base.branch;
  for (const entry of marked < 0 ? [] : since.toReversed()) {
    branch = branchAfter(entry) ?? branch;
    if (makesCommit(entry)) madeOn.set(entry.commit, branch);
  }
  const entered = since.findLastIndex(({ action }) => SWITCH.exec(action)?.[1] === status.branch);
  return {
    line,
    made,
    picked,
    madeOn,
    complete: marked >= 0 || (log.length > 0 && line.has(base.head)),
    mark: log[0]?.mark,
    switched:
      status.branch !== base.branch ||
      (marked >= 0 && since.some(({ action }) => SWITCH.test(action))),
    reset: since.some(
      ({ action, commit }, index) => action.startsWith("reset") && commit !== before(index),
    ),
    branchedOff:
      status.branch !== base.branch && entered >= 0 && since[entered]?.commit === before(entered),
  };
}
