import { attempt, exists, PeaksError, readText } from "@peaks/runtime-fs";
import { parseYaml } from "@peaks/runtime-fs/yaml";
import * as v from "valibot";
import { DEFAULT_SCHEMA, paths } from "./paths.js";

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
function readOrFault<T extends object>(schema: v.GenericSchema<T>, text: string): T | string {
  const read = attempt(() => parseYaml("the file", schema, text, { values: "standard" }));
  return read instanceof PeaksError ? read.message.replace(/^.*? is damaged: |\.$/g, "") : read;
}

export function readSettings(root: string, metadata: string | undefined): Settings {
  const known = (schema: string): boolean =>
    schema === DEFAULT_SCHEMA || exists(root, `${paths.home}/schemas/${schema}/schema.yaml`);
  const none = { schema: undefined, skipSpecs: false, mayRetire: false };
  if (metadata === undefined) {
    const config = readOrFault(v.object({ schema: filled }), readText(root, paths.config) ?? "");
    const schema = typeof config === "string" ? DEFAULT_SCHEMA : config.schema;
    return known(schema) ? { ...none, schema } : none;
  }
  const parsed = readOrFault(Metadata, metadata);
  if (typeof parsed !== "string" && known(parsed.schema)) {
    const { schema, skip_specs = false, retire_capabilities = false } = parsed;
    return { schema, skipSpecs: skip_specs, mayRetire: retire_capabilities };
  }
  const fault = typeof parsed === "string" ? parsed : `the schema "${parsed.schema}" is unknown`;
  return /^\uFEFF?[ \t]*["']?skip_specs["']?[ \t]*:(?![ \t]*false\b)/m.test(metadata)
    ? { ...none, fault }
    : none;
}
