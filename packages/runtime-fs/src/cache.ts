// A cache is named with its format, as in `notes.v1`. Change the name when its content would change.
import { readFileSync } from "node:fs";
import { checksum, hasSecret, once } from "@peaks/text";
import * as v from "valibot";
import { attempt } from "./errors.js";
import { layout } from "./layout.js";
import { exists, fileInfo } from "./read.js";
import { writeText } from "./write.js";

const zlib = once(() => process.getBuiltinModule("node:zlib"));

/** Names one version of a file. It rests on the content, as size and time can survive an edit. */
export function stampOf(path: string, content: string | Buffer): string {
  return `${path}:${(typeof content === "string" ? checksum(content) : zlib().crc32(content)) | 0}`;
}

/** Bytes are quicker to check than text, but not by enough to load zlib for a small cache. */
const sealOf = (name: string, content: Buffer): string =>
  stampOf(name, content.length < 256 * 1024 ? content.toString("latin1") : content);

/** A cache's content under a first line that holds its name and checksum. */
export function seal(name: string, content: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${sealOf(name, content)}\n`), content]);
}

/** The content that `seal` was given, or `undefined` if any byte has changed since. */
export function unseal(name: string, sealed: Buffer): Buffer | undefined {
  const end = sealed.indexOf("\n");
  const content = sealed.subarray(end + 1);
  return sealed.toString("utf8", 0, end) === sealOf(name, content) ? content : undefined;
}

/** A cache's content. One that is missing, unreadable or damaged gives `undefined`. */
export function readCache(root: string, name: string): Buffer | undefined {
  const path = `${layout.cache}/${name}`;
  try {
    if (!fileInfo(root, path)?.isFile()) return undefined;
    return unseal(name, readFileSync(`${root}/${path}`));
  } catch {
    return undefined;
  }
}

/** Saves a cache if the cache folder exists. A failure only costs the next call time, so is ignored. */
export function writeCache(root: string, name: string, content: Buffer): void {
  if (!exists(root, layout.cache)) return;
  attempt(() => writeText(root, `${layout.cache}/${name}`, seal(name, content), { sync: false }));
}

/** What was worked out from each of many files, by `stampOf` the file. */
export class Memo<Value> {
  readonly #saved: Map<string, Value>;
  readonly #used = new Map<string, Value>();
  #grown = false;

  /** `content` is what `toBuffer` gave in an earlier call. */
  constructor(schema: v.GenericSchema<unknown, Value>, content?: Buffer) {
    const entries = v.pipe(v.string(), v.parseJson(), v.array(v.tuple([v.string(), schema])));
    const saved = v.safeParse(entries, content?.toString());
    this.#saved = new Map(saved.success ? saved.output : []);
  }

  get(stamp: string): Value | undefined {
    const value = this.#saved.get(stamp);
    if (value !== undefined) this.#used.set(stamp, value);
    return value;
  }

  /** Keeps a value and gives it back. */
  set(stamp: string, value: Value): Value {
    this.#used.set(stamp, value);
    this.#grown = true;
    return value;
  }

  get changed(): boolean {
    return this.#grown || this.#used.size !== this.#saved.size;
  }

  /** The values that this call used, except any that holds a secret. Those of other files are left behind. */
  toBuffer(): Buffer {
    // An escape such as `\n` would hide where a token begins.
    const isClean = (json: string): boolean => !hasSecret(json.replace(/\\./g, " "));
    const used = [...this.#used];
    const all = JSON.stringify(used);
    if (isClean(all)) return Buffer.from(all);
    return Buffer.from(JSON.stringify(used.filter((entry) => isClean(JSON.stringify(entry)))));
  }
}
