import { isId } from "@peaks/text";
import * as v from "valibot";

// The smallest parts of what is fetched. All of it is outside data.

export const Id = v.pipe(v.string(), v.check(isId, "it is no valid id"));
export const Time = v.pipe(v.string(), v.isoTimestamp());

/** A short name, which can move no terminal's cursor. */
export const Label = v.pipe(v.string(), v.regex(/^\P{Cc}{1,100}$/u, "it is no short name"));

/** `.git` as any file system would take it: in any case, by its short name, or with dots after it. */
const isGitFolder = (name: string): boolean =>
  /^(\.git|git~\d)[. ]*(:|$)/i.test(name.replace(/\p{Cf}/gu, ""));

/** Whether a path stays inside the project, and outside git's own files. */
export function staysInside(path: string): boolean {
  const names = path.split(/[\\/]/);
  return (
    !/^[a-z]:|\0/i.test(path) && names.every((name) => !/^[. ]*$/.test(name) && !isGitFolder(name))
  );
}

export const Path = v.pipe(
  v.string(),
  v.check(
    (path) => path.split("/").every((name) => Buffer.byteLength(name) < 256),
    "a name in a path is too long",
  ),
  v.check(
    staysInside,
    ({ input }) => `the path ${JSON.stringify(input.slice(0, 200))} leads outside the project`,
  ),
);
