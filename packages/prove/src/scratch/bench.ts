import { mkdirSync, readdirSync, rmdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative } from "node:path";
import type { CheckJob } from "@peaks/checks";
import { isIn } from "@peaks/checks";
import { type Execution, execute, type Workplace } from "@peaks/checks/running";
import type { Tree } from "@peaks/git";
import { fileAt, modeOf, requireWorkTree } from "@peaks/git";
import { exists, listFiles, relativePath, rename } from "@peaks/runtime-fs";
import type { ComparerTask } from "../task.js";
import { contentIn, type Edited, type Variant } from "../variants.js";
import { borrow, isOutput, redirectingPreload } from "./borrow.js";
import { copyFiles } from "./copy.js";
import { discardCopy, privateFolder } from "./place.js";

export interface Narrowing {
  files: readonly string[];
  names?: string[];
}

/** The scratch copy of a repository, which can be turned into any variant of a change. */
export class Bench {
  readonly #tree: Tree;
  readonly #task: ComparerTask;
  readonly #change: readonly Edited[];
  readonly #place: Workplace;
  readonly #top: string;
  readonly #copy: string;
  readonly #root: string;
  /** The build output that is made again for each variant, from the repository's top. */
  #outputs?: string[];
  /** What each changed file holds, and how the last build went. */
  readonly #contents = new Map<string, Buffer | undefined>();
  #failedBuild?: Execution;
  #builtFor?: string;

  constructor(tree: Tree, task: ComparerTask, change: readonly Edited[], place: Workplace) {
    [this.#tree, this.#task, this.#change] = [tree, task, change];
    this.#top = requireWorkTree(tree.repo);
    this.#copy = join(place.scratch, "copy", posix.basename(this.#top.replaceAll("\\", "/")));
    this.#root = join(this.#copy, relative(this.#top, tree.repo.root));
    const preload = join(place.scratch, "redirect.cjs");
    writeFileSync(preload, redirectingPreload(this.#top, this.#copy));
    const { NODE_OPTIONS = "", NODE_PATH } = place.env;
    const env = {
      ...place.env,
      NODE_OPTIONS: task.isWorkspace
        ? `${NODE_OPTIONS} --require ${JSON.stringify(preload)}`.trim()
        : NODE_OPTIONS,
      NODE_PATH: NODE_PATH?.replaceAll(this.#top, this.#copy),
      // Kept between comparisons, so that a crate's dependencies are compiled once.
      CARGO_TARGET_DIR: join(privateFolder(tree.repo.root), "cargo"),
    };
    this.#place = { ...place, env };
    for (const file of change) this.#contents.set(file.path, file.new);
  }

  async #open(): Promise<string[]> {
    const { copy, folders, affected } = this.#task;
    mkdirSync(dirname(this.#copy));
    if (copy && exists(copy, ".")) rename(copy, this.#copy);
    else await copyFiles(this.#tree, this.#copy);
    const fromTop = (path: string): string =>
      posix.join(relativePath(this.#top, this.#tree.repo.root), path).replace(/\/$/, "");
    const installed = ["/", ...folders].flatMap((folder) =>
      ["node_modules", ".venv"].map((name) =>
        folder === "/" ? name : fromTop(`${folder}/${name}`),
      ),
    );
    const isStale = (path: string): boolean => {
      const owner =
        folders.filter((folder) => isIn(folder, path)).sort((a, b) => b.length - a.length)[0] ??
        ".";
      const inside = posix.relative(`/${owner}`, `/${path}`);
      return affected.includes(owner) && isOutput.test(inside.split("/")[0] ?? "");
    };
    const { ignored } = this.#tree;
    borrow(this.#top, this.#copy, [
      ...installed,
      ...ignored.filter((path) => !isStale(path)).map(fromTop),
    ]);
    return ignored.filter(isStale).map(fromTop);
  }

  async close(): Promise<void> {
    if (this.#outputs) await discardCopy(this.#tree.repo.root, this.#copy);
  }

  #put(path: string, content: Buffer | undefined, version: string | null): void {
    const file = join(this.#root, path);
    const raw = fileAt(this.#root, path);
    rmSync(raw, { force: true, recursive: true });
    if (!content) {
      // An empty folder would still be a package to Python.
      for (
        let folder = dirname(file);
        exists(folder, ".") && readdirSync(folder).length === 0;
        folder = dirname(folder)
      )
        rmdirSync(folder);
      return;
    }
    mkdirSync(dirname(file), { recursive: true });
    const mode = modeOf(version ?? "100644");
    if (mode === "120000") symlinkSync(content, raw);
    else writeFileSync(raw, content, { mode: mode === "100755" ? 0o755 : 0o644 });
  }

  /** Makes the copy a variant, with `replaced` files on top, and builds it. */
  async #become(variant: Variant, replaced?: ReadonlyMap<string, Buffer>): Promise<void> {
    this.#outputs ??= await this.#open();
    const hasSource = this.#change.some((file) => file.class === "source");
    const wanted = this.#change.map((file, at) => {
      const { before = null, after = null } = this.#task.change[at] ?? {};
      const content = replaced?.get(file.path) ?? contentIn(file, variant, hasSource);
      return {
        path: file.path,
        content,
        version: content === file.old ? before : (after ?? before),
      };
    });
    // Files go before others come, as a file may take the place of a folder.
    for (const { path, content, version } of wanted.toSorted(
      (a, b) => Number(!!a.content) - Number(!!b.content),
    )) {
      if (this.#contents.get(path) !== content) this.#put(path, content, version);
      this.#contents.set(path, content);
    }
    // Tests may be compiled too, so each variant has a build of its own.
    if (this.#builtFor === JSON.stringify(variant) && !replaced) return;
    this.#builtFor = replaced ? undefined : JSON.stringify(variant);
    for (const path of this.#outputs)
      rmSync(join(this.#copy, path), { recursive: true, force: true });
    for (const folder of this.#task.affected)
      for (const name of listFiles(this.#root, folder).filter((each) =>
        each.endsWith(".tsbuildinfo"),
      ))
        rmSync(join(this.#root, folder, name));
    this.#failedBuild = undefined;
    for (const build of this.#task.builds) {
      const result = await execute({ ...build, root: this.#root }, this.#place, {
        original: this.#top,
      });
      if (result.status !== "passed") this.#failedBuild ??= result;
    }
  }

  /** Runs a check, or a part of it, on a variant. Paths in the results are as the original has them. */
  async run(
    job: CheckJob,
    variant: Variant,
    only?: Narrowing,
    replaced?: ReadonlyMap<string, Buffer>,
  ): Promise<Execution> {
    await this.#become(variant, replaced);
    const files = only?.files
      .map((file) => join(this.#root, file))
      .filter((file) => exists("/", file));
    const narrowed = files && { files, names: only?.names };
    const isThere = exists(this.#root, job.check.folder) && files?.length !== 0;
    // A compiler may fail on a type in a test and still write the program, so the tests have the last word.
    const result = isThere
      ? await execute({ ...job, root: this.#root }, this.#place, {
          only: narrowed,
          original: this.#top,
        })
      : undefined;
    const nothing: Execution = {
      status: "no-tests",
      failures: [],
      output: [],
      decisive: [],
      isClean: true,
    };
    return result?.tests || !this.#failedBuild ? (result ?? nothing) : this.#failedBuild;
  }
}
