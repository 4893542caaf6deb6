import { byPath, type Version } from "@peaks/git";
import type { Subject } from "../subject.js";
import { baseOf, recordedFiles } from "../summary.js";

/**
 * The files that have lost the change which was last recorded for an open request, as after
 * `git clean` or `git reset --hard`. Each has the version that brings it back, or `undefined` where
 * the same lines have changed in another way. A file that was edited further is not among them.
 */
export function goneCode({ request, code, tree }: Subject): Map<string, Version | undefined> {
  const { closed, observed } = request.state;
  if (!tree || code.obstacle || closed || observed?.by) return new Map();
  const current = byPath(code.files);
  const differing = recordedFiles(request.state).filter(
    ({ path, after }) => current.get(path)?.after !== after,
  );
  const onDisk = tree.read(differing.filter(({ path }) => !current.has(path)));
  const base = baseOf(request);
  const [committed, inherited] = [byPath(base.committed), byPath(base.inherited)];
  return new Map(
    differing.flatMap((file): [string, Version | undefined][] => {
      const { path, before, after } = file;
      const present = (current.get(path)?.after ?? onDisk.get(path)) || null;
      const earlier = [before, committed.get(path)?.after, inherited.get(path)?.before];
      if (current.has(path) && !earlier.includes(present)) return [];
      const version = earlier.includes(present) ? after : tree.store.replay(file, present);
      return version === present ? [] : [[path, version]];
    }),
  );
}
