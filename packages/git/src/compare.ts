import { join } from "node:path";
import { exists } from "@peaks/runtime-fs";
import type { Repo } from "./run.js";
import { git } from "./run.js";
import type { Snapshot, Uncommitted } from "./snapshot.js";

/** A file whose content differs between two snapshots. An id is `null` where it does not exist. */
export interface Difference {
  path: string;
  before: string | null;
  after: string | null;
  /** Whether the earlier snapshot's commit has the file. */
  tracked: boolean;
}

interface Committed {
  before: string | null;
  after: string | null;
  submodule: boolean;
}

function diffCommits(repo: Repo, from: string | null, to: string | null): Map<string, Committed> {
  if (from === to) return new Map();
  const tree = (commit: string | null): string =>
    commit ?? git(repo, ["hash-object", "-t", "tree", "--stdin"], { input: "" }).trim();
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--relative", "--ignore-submodules=none"];
  const records = git(repo, [...args, tree(from), tree(to)]).matchAll(
    /:(\d+ \d+) (\w+) (\w+) \w+\0([^\0]+)/g,
  );
  const present = (id = ""): string | null => (/[^0]/.test(id) ? id : null);
  return new Map(
    [...records].map(([, modes = "", before, after, path = ""]) => [
      path,
      { before: present(before), after: present(after), submodule: modes.includes("160000") },
    ]),
  );
}

/** Gives a function that compares snapshots by content, asking git once for each pair of commits. */
export function comparer(repo: Repo): (from: Snapshot, to: Snapshot) => Difference[] {
  const known = new Map<string, Map<string, Committed>>();
  return (from, to) => {
    const pair = `${from.commit} ${to.commit}`;
    const commits = known.get(pair) ?? diffCommits(repo, from.commit, to.commit);
    known.set(pair, commits);
    const [olds, news] = [from, to].map(
      ({ files }) => new Map<string, Uncommitted>(Object.entries(files)),
    );
    const paths = new Set([
      ...commits.keys(),
      ...Object.keys(from.files),
      ...Object.keys(to.files),
    ]);
    return [...paths].sort().flatMap((path) => {
      const [old, fresh, committed] = [olds?.get(path), news?.get(path), commits.get(path)];
      // Where the commits agree, either snapshot's note of the committed id serves for both.
      const shared = (old ?? fresh)?.was ?? null;
      const base = committed ?? { before: shared, after: shared, submodule: false };
      const [before, after] = [old ? old.id : base.before, fresh ? fresh.id : base.after];
      const root = join(repo.root, path);
      if ((base.submodule || old?.nested || fresh?.nested) && exists(root, ".git")) {
        const inner = comparer({ root, env: repo.env })(
          old?.nested ?? { commit: before, files: {} },
          fresh?.nested ?? { commit: after, files: {} },
        );
        return inner.map((each) => ({ ...each, path: `${path}/${each.path}` }));
      }
      return before === after ? [] : { path, before, after, tracked: base.before !== null };
    });
  };
}
