import { closeSync, openSync, readlinkSync, type Stats } from "node:fs";
import { once } from "@peaks/text";
import { fileAt, quotedLine, statOf } from "../file-names.js";
import { askGit, git, type Repo } from "../run.js";
import type { Version } from "./file-change.js";
import type { TreeCache } from "./tree-cache.js";

const [PLAIN, EXECUTABLE, LINK] = ["100644", "100755", "120000"];

/** More paths than this go to git in a file, as a command line has a limit. */
const MAX_ARGUMENTS_LENGTH = 8000;

/** The ids that git would give these files, after its line-ending and other filters. */
export function hashFiles(repo: Repo, paths: readonly string[], objects?: string): string[] {
  if (paths.length === 0) return [];
  const hash = ["-c", "core.safecrlf=false", "hash-object", ...(objects ? ["-w"] : [])];
  const env = objects ? { GIT_OBJECT_DIRECTORY: objects } : undefined;
  const all = paths.join(" ");
  if (all.length < MAX_ARGUMENTS_LENGTH && /^[ -~]*$/.test(all))
    return git(repo, [...hash, "--", ...paths], { env }).split("\n");
  const input = paths.map((path) => quotedLine(repo.root, path)).join("");
  return git(repo, [...hash, "--stdin-paths"], { env, input }).split("\n");
}

/** The id that git would give these bytes, in a repository whose ids are as long as `sample`. */
export function objectId(content: Buffer, sample: string): string {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const hash = createHash(sample.length > 40 ? "sha256" : "sha1");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex");
}

function isReadable(root: string, path: string): boolean {
  try {
    closeSync(openSync(fileAt(root, path), "r"));
    return true;
  } catch {
    return false;
  }
}

export function isExecutable({ mode }: Stats): boolean {
  return (mode & 0o100) !== 0;
}

/** Gives a function that reads files' versions from disk. It takes each path with HEAD's version. */
export function versionReader(
  repo: Repo,
  cache: TreeCache,
): (files: ReadonlyMap<string, Version>) => Map<string, Version> {
  const { root } = repo;
  const trustsModes = once(() => askGit(repo, ["config", "--bool", "core.fileMode"]) !== "false");
  const sampleId = once(() => git(repo, ["hash-object", "--stdin"]).trim());
  const known = new Map<string, Version>();

  const modeFor = (stats: Stats, committed: Version): string => {
    const found = isExecutable(stats) ? EXECUTABLE : PLAIN;
    const expected = committed?.startsWith(EXECUTABLE) ? EXECUTABLE : PLAIN;
    return found === expected || trustsModes() ? found : expected;
  };

  return (files) => {
    const unhashed: { path: string; stats: Stats; mode: string }[] = [];
    for (const [path, committed] of files) {
      if (known.has(path)) continue;
      const stats = statOf(root, path);
      if (stats?.isSymbolicLink())
        known.set(
          path,
          `${LINK} ${objectId(readlinkSync(fileAt(root, path), "buffer"), sampleId())}`,
        );
      else if (!stats?.isFile()) known.set(path, null);
      else {
        const mode = modeFor(stats, committed);
        // A file that cannot be read cannot be committed or run either, so its size has to do.
        const id =
          cache.get(path, stats) ?? (!isReadable(root, path) && `unreadable-${stats.size}`);
        if (id) known.set(path, `${mode} ${id}`);
        else unhashed.push({ path, stats, mode });
      }
    }
    const ids = hashFiles(
      repo,
      unhashed.map(({ path }) => path),
    );
    for (const [index, { path, stats, mode }] of unhashed.entries()) {
      cache.set(path, stats, ids[index] ?? "");
      known.set(path, `${mode} ${ids[index]}`);
    }
    return known;
  };
}
