import { posix } from "node:path";
import { acceptanceOf, changeId, namesOfTests } from "@peaks/gates";
import { type Subject, scopeOf } from "@peaks/requests";
import { attempt, exists, readText } from "@peaks/runtime-fs";
import { cut } from "@peaks/text";

/** What remains of the implementation, by what is on disk and how the tests last ran. */
export interface Left {
  /** How each acceptance item's tests stand. */
  items: Record<string, "passing" | "failing" | "written" | "begun" | "to write" | "manual">;
  /** Code has changed since the tests last ran. */
  editedSince?: boolean;
  /** The files in the plan's scope that the change has not reached. */
  untouched?: string[];
  omitted?: number;
}

const [MAX_ITEMS, MAX_FILES, MAX_READ] = [12, 5, 20];

function untouchedFiles(root: string, { request, code }: Subject): string[] {
  const isPath = (word: string): boolean =>
    /^[^\s*?`]+$/.test(word) &&
    word !== "." &&
    (/\/.*\.\w+$|\w\w\.[a-z]{1,4}$/.test(word) || exists(root, word));
  const isReached = (planned: string): boolean =>
    code.files.some(
      ({ path }) => `${path}/`.startsWith(`${planned}/`) || posix.basename(path) === planned,
    );
  return [...new Set(scopeOf(root, request))].filter((word) => isPath(word) && !isReached(word));
}

/** It runs nothing: a test that has not run counts as written once a changed test file has its name. */
export function whatIsLeft(root: string, subject: Subject): Left | undefined {
  const { request, code } = subject;
  const proof = request.state.proofs.at(-1);
  const names = namesOfTests(request);
  const testFiles = (code.changes ?? []).filter(
    (file) => file.class === "test" || file.path.endsWith(".rs"),
  );
  const text = testFiles
    .slice(0, MAX_READ)
    .map(({ path }) => attempt(() => readText(root, path)))
    .join("\n");
  const all = acceptanceOf(request, proof).map(
    ({ id, status }): [string, Left["items"][string]] => {
      const own = names.get(id) ?? [];
      const isSole = request.acceptance.length === 1 && own.length === 0;
      const hasFailed = isSole
        ? proof?.counts.broken
        : own.some((name) => proof?.named[name]?.status === "failed");
      if (hasFailed) return [id, "failing"];
      if (status !== "unproven") return [id, status === "claimed" ? "manual" : "passing"];
      const found = own.filter((name) => text.includes(name.split(/ > |::/).at(-1) ?? name));
      if (isSole ? testFiles.length === 0 : found.length === 0) return [id, "to write"];
      return [id, found.length < own.length ? "begun" : "written"];
    },
  );
  const [items, files] = [cut(all, MAX_ITEMS), cut(untouchedFiles(root, subject), MAX_FILES)];
  if (all.length + files.items.length === 0) return undefined;
  return {
    items: Object.fromEntries(items.items),
    editedSince: (proof && proof.change !== changeId(code.files)) || undefined,
    untouched: files.items.length > 0 ? files.items : undefined,
    omitted: items.omitted + files.omitted || undefined,
  };
}

/** The items in a line, grouped by how their tests stand. */
export function describeItems({ items, editedSince }: Left): string {
  const groups = [...new Set(Object.values(items))].map(
    (status) =>
      `${status}: ${Object.keys(items)
        .filter((id) => items[id] === status)
        .join(", ")}`,
  );
  return groups.join("; ") + (editedSince && groups.length > 0 ? " (edited since they ran)" : "");
}
