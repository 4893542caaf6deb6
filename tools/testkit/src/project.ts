import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { cleanEnv, type Env, peaksBin, type Run, run } from "./run.js";

export type Files = Record<string, string | Uint8Array>;

export interface Envelope {
  ok: boolean;
  command: string;
  code?: string;
  message?: string;
  data: any;
  warnings: string[];
  nextActions: string[];
}

/** A real folder. It is also a `Context`, so libraries take it as it is. */
export class Project {
  readonly root: string;
  readonly env: Env;

  constructor(root: string, env: Env = cleanEnv) {
    this.root = root;
    this.env = env;
  }

  now = (): Date => new Date();

  /** The same folder with more environment variables. */
  withEnv(env: Env): Project {
    return new Project(this.root, { ...this.env, ...env });
  }

  /** The same folder as seen from one agent window. */
  window(id: string): Project {
    return this.withEnv({ PEAKS_OUTER_SESSION_ID: id });
  }

  /** A subfolder or a worktree. */
  at(path: string): Project {
    return new Project(join(this.root, path), this.env);
  }

  write(files: Files): this {
    for (const [path, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.root, path)), { recursive: true });
      fs.writeFileSync(join(this.root, path), content);
    }
    return this;
  }

  read(path: string): string {
    return fs.readFileSync(join(this.root, path), "utf8");
  }

  /** Changes a file's text, and fails if the change did nothing. */
  edit(path: string, from: string | RegExp, to: string): this {
    const after = this.read(path).replace(from, to);
    assert.notEqual(after, this.read(path), `${path} should hold ${from}`);
    return this.write({ [path]: after });
  }

  has(path: string): boolean {
    return fs.existsSync(join(this.root, path));
  }

  remove(path: string): void {
    fs.rmSync(join(this.root, path), { recursive: true });
  }

  /** Every file's bytes by path, `.git` included, to prove that a command wrote nothing. */
  snapshot(): Record<string, string> {
    const entries = fs.readdirSync(this.root, { recursive: true, withFileTypes: true });
    return Object.fromEntries(
      entries.map((entry) => {
        const path = join(entry.parentPath, entry.name);
        return [relative(this.root, path), entry.isFile() ? fs.readFileSync(path, "latin1") : ""];
      }),
    );
  }

  git(...args: string[]): string {
    const options = { cwd: this.root, env: this.env, stdio: "pipe" } as const;
    return execFileSync("git", args, options).toString().trim();
  }

  /** Commits everything and gives the commit's id. */
  commit(message = "change"): string {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  /** Runs the built CLI as a person would. */
  cli(args: string[], input?: string): Promise<Run> {
    return run(process.execPath, [peaksBin, ...args], { cwd: this.root, env: this.env, input });
  }

  /** Runs the built CLI with `--json`, and holds it to the envelope rules. */
  async peaks(...args: string[]): Promise<Envelope> {
    return envelopeOf(await this.cli([...args, "--json"]));
  }

  /** `peaks`, for a step that must succeed. Gives its `data`. */
  async ok(...args: string[]): Promise<any> {
    const envelope = await this.peaks(...args);
    assert(envelope.ok, JSON.stringify(envelope));
    return envelope.data;
  }

  /** Runs a shell line in which `peaks` is the built CLI. */
  shell(line: string): Promise<Run> {
    const peaks = `peaks() { "${process.execPath}" "${peaksBin}" "$@"; }`;
    return run("sh", ["-c", `${peaks}\n${line}`], { cwd: this.root, env: this.env });
  }

  /** Runs a command that peaks printed, exactly as printed, with `--json`. */
  async follow(command: string | undefined): Promise<Envelope> {
    assert.match(String(command), /^peaks /);
    return envelopeOf(await this.shell(`${command} --json`));
  }
}

function envelopeOf({ status, stdout, stderr }: Run): Envelope {
  assert.match(stdout, /^\{.*\}\n$/s, `no envelope in: ${stdout}${stderr}`);
  const envelope: Envelope = JSON.parse(stdout);
  assert.equal(envelope.ok, status === 0, stdout);
  return envelope;
}
