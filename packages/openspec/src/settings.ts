import { attempt, exists, PeaksError, readText } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import * as v from "valibot";
import { DEFAULT_SCHEMA, METADATA, paths } from "./paths.js";

/** What a change's `.openspec.yaml` and the project's config say about it. */
export interface Settings {
  /** Absent if the schema cannot be told. */
  schema: string | undefined;
  skipSpecs: boolean;
  mayRetire: boolean;
  /** Why a `skip_specs` in the file cannot be honoured. */
  fault?: string;
}

const filled = v.pipe(v.string(), v.nonEmpty());

const Metadata = v.object({
  schema: filled,
  created: v.optional(v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d$/, "expected YYYY-MM-DD"))),
  goal: v.optional(filled),
  affected_areas: v.optional(v.array(filled)),
  skip_specs: v.optional(v.boolean()),
  retire_capabilities: v.optional(v.boolean()),
});

/** The checked content of a YAML file, or what is wrong with it. */
function readOrFault<T>(path: string, schema: v.GenericSchema<T>, text: string): T | PeaksError {
  return attempt(() => parseYaml(path, schema, text, { values: "standard" }));
}

/** The project's config file, under either of its names. */
export function findConfig(root: string): string | undefined {
  return [paths.config, `${paths.home}/config.yml`].find((path) => exists(root, path));
}

const Pointer = v.fallback(v.object({ store: v.optional(v.unknown()) }), {});

/**
 * Throws if the config says that the specs are kept in a store, a folder elsewhere. OpenSpec stops
 * following that as soon as the project has a `specs/` or `changes/` of its own.
 */
export function refuseStore(root: string): void {
  const config = findConfig(root);
  if (!config || exists(root, paths.specs) || exists(root, paths.changes)) return;
  const { store } = parseYaml(config, Pointer, readText(root, config) ?? "");
  if (store === undefined) return;
  throw new PeaksError(
    "OPENSPEC_STORE",
    `${config} keeps this project's specs in the store ${JSON.stringify(store)}. Give the store's folder as --project (\`openspec store list\` shows it), or remove the store: line to keep them here.`,
  );
}

const schemaFile = (name: string): string => `${paths.schemas}/${name}/schema.yaml`;

const Schema = v.object({
  artifacts: v.array(v.object({ id: filled, generates: filled })),
  apply: v.nullish(v.object({ tracks: v.nullish(filled) })),
});

/** The globs of a change's files and of its tasks, if its schema is one of the project's own. */
export function customSchema(
  root: string,
  folder: string,
): { outputs: string[]; tasks?: string } | undefined {
  if (!exists(root, paths.schemas)) return undefined;
  const { schema } = readSettings(root, readText(root, `${folder}/${METADATA}`));
  const text = schema && readText(root, schemaFile(schema));
  if (!text) return undefined;
  const { artifacts, apply } = parseYaml(schemaFile(schema), Schema, text, { values: "standard" });
  const tracked = artifacts.find(({ id, generates }) =>
    apply?.tracks ? generates === apply.tracks : id === "tasks",
  );
  return { outputs: artifacts.map(({ generates }) => generates), tasks: tracked?.generates };
}

export function readSettings(root: string, metadata: string | undefined): Settings {
  const known = (schema: string): boolean =>
    schema === DEFAULT_SCHEMA || exists(root, schemaFile(schema));
  const none = { schema: undefined, skipSpecs: false, mayRetire: false };
  if (metadata === undefined) {
    const path = findConfig(root) ?? paths.config;
    const config = readOrFault(path, v.object({ schema: filled }), readText(root, path) ?? "");
    const schema = config instanceof PeaksError ? DEFAULT_SCHEMA : config.schema;
    return known(schema) ? { ...none, schema } : none;
  }
  const parsed = readOrFault(METADATA, Metadata, metadata);
  if (!(parsed instanceof PeaksError) && known(parsed.schema)) {
    const { schema, skip_specs = false, retire_capabilities = false } = parsed;
    return { schema, skipSpecs: skip_specs, mayRetire: retire_capabilities };
  }
  const fault =
    parsed instanceof PeaksError ? parsed.message : `The schema "${parsed.schema}" is unknown.`;
  const asksToSkip = /^\uFEFF?[ \t]*["']?skip_specs["']?[ \t]*:(?![ \t]*false\b)/m.test(metadata);
  return asksToSkip ? { ...none, fault } : none;
}
