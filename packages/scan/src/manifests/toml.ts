import { damagedFile, errorMessage, parseData } from "@peaks/runtime-fs";
import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { lenient } from "./manifest.js";

export function parseToml<S extends v.GenericSchema>(
  path: string,
  schema: S,
  text: string,
): v.InferOutput<S> {
  let data: unknown;
  try {
    data = parse(text);
  } catch (error) {
    const line = error instanceof TomlError ? error.line : undefined;
    throw damagedFile(path, `${errorMessage(error).split("\n")[0]}.`, line);
  }
  return parseData(path, schema, data);
}

const Detailed = v.object({ version: lenient(v.string()), workspace: lenient(v.boolean()) });

/** A table of `name = "1.2"` or `name = { version = "1.2" }`, as Cargo, Poetry and Pipenv have. */
export const VersionTable: v.GenericSchema<unknown, Record<string, string>> = v.record(
  v.string(),
  v.union([
    v.string(),
    v.pipe(
      Detailed,
      // Cargo's workspace versions are a catalog in all but name.
      v.transform(({ version, workspace }) => version ?? (workspace ? "catalog:" : "*")),
    ),
  ]),
);
