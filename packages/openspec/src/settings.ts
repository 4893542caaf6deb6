import { errorMessage, exists, readText } from "@peaks/runtime-fs";
import * as v from "valibot";
import { parse } from "yaml";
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

/** The YAML parser takes many seconds over megabytes. */
const MAX_LENGTH = 100_000;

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
function parseYaml<T extends object>(schema: v.GenericSchema<T>, text: string): T | string {
  if (text.length > MAX_LENGTH) return "the file is over 100 KB";
  try {
    const result = v.safeParse(schema, parse(text, { logLevel: "error" }));
    if (result.success) return result.output;
    return `${v.getDotPath(result.issues[0]) ?? "the file"}: ${result.issues[0].message}`;
  } catch (error) {
    return errorMessage(error).replace(/:?\n.*/s, "");
  }
}

export function readSettings(root: string, metadata: string | undefined): Settings {
  const known = (schema: string): boolean =>
    schema === DEFAULT_SCHEMA || exists(root, `${paths.home}/schemas/${schema}/schema.yaml`);
  const none = { schema: undefined, skipSpecs: false, mayRetire: false };
  if (metadata === undefined) {
    const config = parseYaml(v.object({ schema: filled }), readText(root, paths.config) ?? "");
    const schema = typeof config === "string" ? DEFAULT_SCHEMA : config.schema;
    return known(schema) ? { ...none, schema } : none;
  }
  const parsed = parseYaml(Metadata, metadata);
  if (typeof parsed !== "string" && known(parsed.schema)) {
    const { schema, skip_specs = false, retire_capabilities = false } = parsed;
    return { schema, skipSpecs: skip_specs, mayRetire: retire_capabilities };
  }
  const fault = typeof parsed === "string" ? parsed : `the schema "${parsed.schema}" is unknown`;
  return /^\uFEFF?[ \t]*["']?skip_specs["']?[ \t]*:(?![ \t]*false\b)/m.test(metadata)
    ? { ...none, fault }
    : none;
}
