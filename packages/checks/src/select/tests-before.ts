import { posix } from "node:path";
import type { Repo } from "@peaks/git";
import { fileClassOf, git, isCodeFile } from "@peaks/git";
import type { Check, Project } from "../find/check.js";
import { languages } from "../find/languages/all.js";
import { type ChangedFile, checksFor, ownerOf } from "./select.js";

/** Whether the code before a change had files of tests for a check to run. */
export function hadTestFiles(
  repo: Repo,
  projects: readonly Project[],
  check: Check,
  changed: readonly ChangedFile[],
): boolean {
  const listed = git(repo, ["ls-files", "-z", "--", `:(literal)${check.folder}`]).split("\0");
  const added = new Set(changed.flatMap(({ path, status }) => (status === "added" ? path : [])));
  const spoken = projects.find(({ folder }) => folder === check.folder)?.languages ?? [];
  const extensions = languages.flatMap(({ name, extensions }) =>
    spoken.includes(name) ? extensions : [],
  );
  const isTest = (path: string): boolean =>
    fileClassOf(path) === "test" &&
    !/(^|\/)(conftest|__init__)\.py$|(^|\/)(fixtures?|testdata|__mocks__)\//.test(path) &&
    (extensions.length > 0 ? extensions.includes(posix.extname(path).slice(1)) : isCodeFile(path));
  return [...listed, ...changed.map(({ path }) => path)].some((path) => {
    const owner = !added.has(path) && isTest(path) && ownerOf(projects, path);
    return owner && checksFor(projects, owner, "test").at(-1) === check;
  });
}
