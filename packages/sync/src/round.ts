import { attempt, type Context, PeaksError, parseJson } from "@peaks/runtime-fs";
import type * as v from "valibot";
import type { SharedGroup } from "./claims/claim.js";
import type { Home } from "./home.js";
import type { Identity } from "./identity.js";
import type { Seen } from "./seen.js";
import { type Entry, MAX_FILE_BYTES, type Shared, textsOf, type Writes } from "./shared.js";

/** The ids of the requests that a sync has moved. */
export type Traded = Record<"sent" | "received" | "diverged", Set<string>>;

/** One try at an exchange: what was fetched, and what is to be pushed on top of it. */
export interface Round {
  ctx: Context;
  home: Home;
  me: Identity;
  seen: Seen;
  shared: Shared;
  writes: Writes;
  /** The groups among the writes, by slug. */
  edited: Map<string, SharedGroup>;
  /** Why each file of the remote was refused, by its name. */
  refused: Map<string, string>;
  warnings: Set<string>;
  traded: Traded;
}

/** The checked content of some files. One that is too large or damaged is noted as refused instead. */
export function* parsed<S extends v.GenericSchema>(
  { ctx, refused }: Round,
  entries: readonly Entry[],
  schema: S,
): Generator<[Entry, v.InferOutput<S>]> {
  for (const { name, size } of entries)
    if (size > MAX_FILE_BYTES) refused.set(name, `${name} is over the limit of 20 MB.`);
  const small = entries.filter(({ name }) => !refused.has(name));
  for (const [entry, text] of textsOf(ctx, small)) {
    const data = attempt(() => parseJson(entry.name, schema, text));
    if (data instanceof PeaksError) refused.set(entry.name, data.message);
    else yield [entry, data];
  }
}
