import { readText } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import * as v from "valibot";

/** A YAML file's checked content. An absent or empty file has every key missing. */
export function readYaml<S extends v.GenericSchema>(
  root: string,
  path: string,
  schema: S,
): v.InferOutput<S> {
  return parseYaml(path, schema, readText(root, path) ?? "", { values: "keywords" });
}

// Agents write these files, so any value may be absent, null or empty.

type Reads<T> = v.GenericSchema<unknown, T>;

function scalar<T>(read: (text: string) => T | undefined): Reads<T | undefined> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => {
      const written = value instanceof Object ? "" : String(value ?? "").trim();
      return written === "" ? undefined : read(written);
    }),
  );
}

export const text: Reads<string | undefined> = scalar((written) => written);

export const word: Reads<string | undefined> = scalar((written) => written.toLowerCase());

export const flag: Reads<boolean | undefined> = scalar((written) =>
  /^(true|yes|on)$/i.test(written),
);

/** `4`, `"04"` or `S04`. */
export const number: Reads<number | undefined> = scalar((written) => {
  const digits = /\d+(\.\d+)?/.exec(written)?.[0];
  return digits === undefined ? undefined : Number(digits);
});

/** `fix`, whether written so or as `/gse:fix`. */
export const activity: Reads<string | undefined> = scalar(
  (written) => /^(?:\/?gse:)?([\w-]+)/.exec(written.toLowerCase())?.[1],
);

export function list<T>(item: Reads<T>): Reads<NonNullable<T>[]> {
  return v.pipe(
    v.unknown(),
    v.transform((value) => (typeof value === "string" && value ? [value] : value || [])),
    v.array(item, "a list is expected"),
    v.transform((items) => items.filter((one) => one !== undefined && one !== null)),
  );
}

const keyed = v.pipe(
  v.unknown(),
  v.transform((value) => (!value || (Array.isArray(value) && value.length === 0) ? {} : value)),
  v.check((value) => !Array.isArray(value), "keys and values are expected, not a list"),
  v.record(v.string(), v.unknown(), "keys and values are expected"),
);

/** A mapping from ids to values of one shape. */
export function byId<T>(value: Reads<T>): Reads<Record<string, T>> {
  return v.pipe(keyed, v.record(v.string(), value));
}

/** A mapping with these keys, in any letter case. A bare value stands for the key `short`. */
export function mapping<Entries extends v.ObjectEntries>(
  entries: Entries,
  short?: keyof Entries,
): Reads<v.InferOutput<v.ObjectSchema<Entries, undefined>>> {
  const absent = Object.fromEntries(Object.keys(entries).map((key) => [key, undefined]));
  return v.pipe(
    v.unknown(),
    v.transform((value) => (short && typeof value === "string" ? { [short]: value } : value)),
    keyed,
    v.transform((found) => {
      const lowered = Object.entries(found).map(([key, value]) => [key.toLowerCase(), value]);
      return { ...absent, ...Object.fromEntries(lowered) };
    }),
    v.object(entries),
  );
}
