import { accessSync, closeSync, constants, openSync } from "node:fs";
import { resolve } from "node:path";
import type { Context, Env } from "@peaks/runtime-fs";
import { errorCode, findWorkTree, PeaksError, withTempFiles } from "@peaks/runtime-fs";
import { action, redact } from "@peaks/text";
import { decodeNames } from "./file-names.js";

/** Where git runs, and with what environment. Any `Context` is one. */
export type Repo = Pick<Context, "root" | "env" | "home">;

export interface GitOptions {
  /** The folder to run in, if not the root. */
  cwd?: string;
  input?: string | Buffer;
  /** Variables to add to the environment. */
  env?: Env;
  /** An exit status other than 0 that is no failure. */
  alsoFine?: number;
  /** The seconds after which it is given up on. */
  timeout?: number;
}

/** Copying `process.env` is slow, so each environment is copied once. */
const prepared = new WeakMap<Env, Env>();

function gitEnv(env: Env): Env {
  const known = prepared.get(env) ?? {
    ...env,
    // A git hook exports these, and they would point every call at the hook's repository.
    GIT_DIR: undefined,
    GIT_WORK_TREE: undefined,
    GIT_INDEX_FILE: undefined,
    // Without this, `git status` rewrites the index.
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
  };
  prepared.set(env, known);
  return known;
}

/** Input comes from a file, because in Codex's sandbox Node cannot close a pipe and git waits for ever. */
function withInput<T>(input: GitOptions["input"], use: (stdin: number | "ignore") => T): T {
  if (input === undefined) return use("ignore");
  return withTempFiles({ input }, (folder) => {
    const file = openSync(`${folder}/input`, "r");
    try {
      return use(file);
    } finally {
      closeSync(file);
    }
  });
}

/** Git's output, or the `GIT_FAILED` error that quotes its complaint. */
function run(repo: Repo, args: readonly string[], options: GitOptions): Buffer | PeaksError {
  // Loading this module takes milliseconds that a command which never runs git should not pay.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = withInput(options.input, (stdin) =>
    spawnSync("git", ["-C", resolve(repo.root, options.cwd ?? "."), ...args], {
      env: options.env ? { ...gitEnv(repo.env), ...options.env } : gitEnv(repo.env),
      stdio: [stdin, "pipe", "pipe"],
      maxBuffer: Number.POSITIVE_INFINITY,
      timeout: options.timeout && options.timeout * 1000,
      windowsHide: true,
    }),
  );
  if (errorCode(result.error) === "ENOENT") {
    throw new PeaksError("GIT_REQUIRED", "git is not installed, or is not on the PATH.");
  }
  if (result.status === 0 || result.status === options.alsoFine) return result.stdout;
  const ending =
    errorCode(result.error) === "ETIMEDOUT"
      ? `it gave no answer in ${options.timeout} s`
      : (result.error?.message ?? `it ended with ${result.signal ?? result.status}`);
  const complaint = (result.stderr?.toString() || result.stdout?.toString() || ending).trim();
  // A hook prints its progress first, and its objection last.
  const shown =
    complaint.length > 900 ? `${complaint.slice(0, 300)} … ${complaint.slice(-600)}` : complaint;
  return new PeaksError("GIT_FAILED", `git failed: ${redact(shown)}`);
}

function canWrite({ root }: Repo): boolean {
  try {
    accessSync(resolve(findWorkTree(root) ?? root, ".git"), constants.W_OK);
    return true;
  } catch (error) {
    return errorCode(error) === "ENOENT";
  }
}

/** Runs git without a shell and gives its output. A failure is `GIT_FAILED`. */
export function gitBytes(repo: Repo, args: readonly string[], options: GitOptions = {}): Buffer {
  const output = run(repo, args, options);
  if (!(output instanceof PeaksError)) return output;
  if (
    !/^(worktree|add|commit|branch|tag|update-index|merge|fetch)$/.test(args[0] ?? "") ||
    canWrite(repo)
  )
    throw output;
  throw new PeaksError(
    "GIT_READ_ONLY",
    `\`git ${args[0]}\` has to write to .git, which is read-only here, as it is in Codex's sandbox. Ask the user to run this command outside the sandbox${args[0] === "worktree" ? ", or work in this checkout without a worktree" : ""}.`,
  );
}

/** `gitBytes`, as text. */
export function git(repo: Repo, args: readonly string[], options: GitOptions = {}): string {
  return decodeNames(gitBytes(repo, args, options));
}

/** The top of the repository around the root, or `GIT_REQUIRED`. */
export function requireWorkTree({ root }: Repo): string {
  const top = findWorkTree(root);
  if (top) return top;
  throw new PeaksError(
    "GIT_REQUIRED",
    "Proof needs git, and this project is not in a repository.",
    { nextActions: [action("git init")] },
  );
}

/** Asks git a question to which "no" is an answer: the trimmed output, or `undefined`. */
export function askGit(
  repo: Repo,
  args: readonly string[],
  options: GitOptions = {},
): string | undefined {
  const output = run(repo, args, options);
  return output instanceof PeaksError ? undefined : decodeNames(output).trimEnd();
}

/** The commit that a user's ref names, if any. The ref cannot become an option. */
export function resolveCommit(repo: Repo, ref: string): string | undefined {
  return askGit(repo, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
}

/** A file's text in a commit. */
export function committedText(repo: Repo, commit: string, path: string): string | undefined {
  return askGit(repo, ["cat-file", "blob", `${commit}:./${path}`]);
}

/** `resolveCommit`, for a ref that has to name one. */
export function requireCommit(repo: Repo, ref: string): string {
  const commit = resolveCommit(repo, ref);
  if (commit) return commit;
  throw new PeaksError("INVALID_REF", `${ref} is not a commit in this repository.`);
}
