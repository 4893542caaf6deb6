import { posix, resolve } from "node:path";
import { exists, PeaksError } from "@peaks/runtime-fs";
import { nameSome, redact } from "@peaks/text";
import { git, type Repo } from "../run.js";
import { readStatus } from "../status.js";
import { isDirty, nestedWorktrees } from "./list.js";

/** Whether a file's name says that it holds keys or passwords. */
export function isKeyFile(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return (
    !/\.(example|sample|template|dist|pub)$/.test(name) &&
    /^\.env(rc)?($|[._-])|\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars)$|^id_(rsa|dsa|ecdsa|ed25519)|^\.(netrc|npmrc|pypirc|pgpass)$|^(credentials|secrets?|service-account.*|client_secret.*)\.(json|ya?ml|toml)$/.test(
      name,
    )
  );
}

/**
 * Commits what is uncommitted in the checkout at `path`, and gives the commit, if there was anything
 * to commit. Untracked key files are `left` out, and with `trackedOnly` all untracked files are. In a
 * subfolder of a repository, the rest is left as it is.
 */
export function commitDirty(
  repo: Repo,
  path: string,
  message: string,
  { trackedOnly = false } = {},
): { commit?: string; left: string[] } {
  const status = readStatus(repo, path);
  if (!isDirty(repo, path, status)) return { left: [] };
  const conflicts = status.entries.filter(({ code }) => /U|AA|DD/.test(code));
  if (conflicts.length > 0) {
    const files = nameSome(conflicts.map((entry) => entry.path));
    throw new PeaksError("UNRESOLVED_CONFLICTS", `${path} has unresolved conflicts in ${files}.`);
  }
  const nested = nestedWorktrees(repo, path, status).map((at) => `:(top,literal,exclude)${at}`);
  const run = (args: string[], input?: string): string => git(repo, args, { cwd: path, input });
  const untracked = run(["ls-files", "--others", "--exclude-standard", "-z"]).split("\0");
  const left = trackedOnly ? [] : untracked.filter(isKeyFile);
  const scope = ["--", ".", ...nested, ...left.map((file) => `:(literal,exclude)${file}`)];
  run(["add", trackedOnly ? "--update" : "--all", ...scope]);
  const only = exists(resolve(repo.root, path), ".git") ? [] : scope;
  if (run(["diff", "--cached", "--name-only", ...only]) === "") return { left };
  run(["commit", "--quiet", "--file=-", ...only], redact(message));
  return { commit: run(["rev-parse", "HEAD"]).trim(), left };
}
