import {
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { statOf } from "@peaks/git";
import { exists } from "@peaks/runtime-fs";
import { copyLink } from "./copy.js";

// A copy installs nothing. It borrows what git ignores, in such a way that nothing leads back to the original's code.

/** The folders in `node_modules` whose entries can lead to a workspace member, and so are mirrored one by one. */
const holdsPackages = /(^|\/)(@[^/]+|\.bin|\.pnpm|\.pnpm\/node_modules)$/;
const isCache = /^\.(cache|vite.*|tmp|turbo)$/;

/** Links each package. A workspace member's link is made again, so that it leads to the copy's. */
function mirrorModules(top: string, copy: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const entry of readdirSync(join(top, folder), { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    const [from, to] = [join(top, path), join(copy, path)];
    if (isCache.test(entry.name) || statOf(copy, path)) continue;
    if (entry.isSymbolicLink()) copyLink(top, copy, path);
    else if (entry.isDirectory() && holdsPackages.test(path)) mirrorModules(top, copy, path);
    else if (entry.isDirectory()) symlinkSync(from, to, "junction");
    // pnpm's scripts name the original in their NODE_PATH.
    else if (basename(folder) === ".bin")
      writeFileSync(to, readFileSync(from, "latin1").replaceAll(top, copy), {
        mode: 0o755,
        encoding: "latin1",
      });
    else cpSync(from, to);
  }
}

const isOfNoUse =
  /(^|\/)(\.peaks|\.worktrees|__pycache__|\.\w+_cache|\.turbo|\.nx|\.gradle|\.next|\.tox|\.nyc_output|coverage|target)(\/|$)|\.(tsbuildinfo|pyc)$/;

/** Build output, by the usual names. */
export const isOutput: RegExp = /(^|\/)(dist|build|lib|out|esm|cjs)(\/|$)/;

const MAX_COPIED = { files: 2000, bytes: 50_000_000 };

function isSmall(top: string, path: string): boolean {
  const [queue, left] = [[path], { ...MAX_COPIED }];
  for (const each of queue) {
    const stats = statOf(top, each);
    if (stats?.isDirectory())
      queue.push(...readdirSync(join(top, each)).map((name) => `${each}/${name}`));
    left.bytes -= stats?.size ?? 0;
    if (queue.length > left.files || left.bytes < 0) return false;
  }
  return true;
}

/**
 * Lends the copy some paths that git ignores. Packages and environments are linked, and so is whatever
 * is too large to copy. The rest keeps its times, so that a build takes it for older than the source.
 */
export function borrow(top: string, copy: string, paths: readonly string[]): void {
  for (const path of paths) {
    const [from, to] = [join(top, path), join(copy, path)];
    const stats = statOf(top, path);
    if (!stats || isOfNoUse.test(path) || statOf(copy, path)) continue;
    mkdirSync(dirname(to), { recursive: true });
    const isCopied = !exists(from, "pyvenv.cfg") && !exists(from, ".git");
    if (stats.isSymbolicLink()) copyLink(top, copy, path);
    else if (basename(path) === "node_modules") mirrorModules(top, copy, path);
    else if (isCopied && (isOutput.test(path) || isSmall(top, path))) {
      // Sockets and pipes cannot be copied.
      const filter = (each: string): boolean =>
        !lstatSync(each).isSocket() && !lstatSync(each).isFIFO();
      cpSync(from, to, {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        filter,
      });
    } else symlinkSync(from, to, "junction");
  }
}

/**
 * A borrowed package lives in the original, so what it loads by name can be the original's workspace
 * member. This gives a Node preload that turns every such path to the copy.
 */
export function redirectingPreload(top: string, copy: string): string {
  return `const Module = require("node:module");
const { pathToFileURL } = require("node:url");
const [top, copy] = ${JSON.stringify([join(top, "/"), join(copy, "/")])};
const turn = (path, from, to) =>
  path.startsWith(from) && !path.includes("node_modules", from.length) ? to + path.slice(from.length) : path;
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = (...args) => turn(resolveFilename.apply(Module, args), top, copy);
const urls = [top, copy].map((path) => pathToFileURL(path).href);
if (Module.registerHooks)
  Module.registerHooks({ resolve: (name, context, next) => { const found = next(name, context); return { ...found, url: turn(found.url, ...urls) }; } });
else if (require("node:worker_threads").isMainThread) {
  const hook = \`export async function resolve(name, context, next) { const found = await next(name, context); return { ...found, url: (\${turn})(found.url, ...\${JSON.stringify(urls)}) }; }\`;
  Module.register("data:text/javascript," + encodeURIComponent(hook));
}
`;
}
