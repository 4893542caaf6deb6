// Parsing is most of the time that a large group takes to read, so its frontmatter is cached.
import { attempt, exists, layout, readJson } from "@peaks/runtime-fs";
import { Memo, readCache, seal, unseal, writeCache } from "@peaks/runtime-fs/cache";
import * as v from "valibot";
import type { Place } from "./place.js";

export const CACHE = "_readiness.json";

/** More could take `_readiness.json` past the size limit for a document. */
const MAX_EMBEDDED_BYTES = 1_000_000;

const Embedded = v.object({ peaks_headers: v.string() });
const cacheName = ({ slug }: Place): string => `work-${slug}.v1`;

/** The frontmatter that earlier calls parsed: from the cache folder, else from `_readiness.json`. */
export function knownHeaders(place: Place): Memo<unknown> {
  const [{ root, dir }, name] = [place, cacheName(place)];
  if (exists(root, layout.cache)) return new Memo(v.unknown(), readCache(root, name));
  const saved = attempt(() => readJson(root, `${dir}/${CACHE}`, Embedded));
  const sealed = v.is(Embedded, saved) ? saved.peaks_headers : "";
  return new Memo(v.unknown(), unseal(name, Buffer.from(sealed)));
}

/** Saves to the cache folder. Where there is none, gives the text for `_readiness.json` to carry. */
export function saveHeaders(place: Place, headers: Memo<unknown>): string | undefined {
  if (exists(place.root, layout.cache)) {
    if (headers.changed) writeCache(place.root, cacheName(place), headers.toBuffer());
    return undefined;
  }
  const sealed = seal(cacheName(place), headers.toBuffer());
  return sealed.length <= MAX_EMBEDDED_BYTES ? sealed.toString() : undefined;
}
