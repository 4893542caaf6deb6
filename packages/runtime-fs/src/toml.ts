// An entry point of its own, `@peaks/runtime-fs/toml`, so that only its callers load the parser.
import { parse, TomlError } from "smol-toml";
import type * as v from "valibot";
import { damagedFile, errorMessage } from "./errors.js";
import { parseData } from "./json.js";

/** Parses and checks the text of the TOML file `path`. A fault is `DAMAGED_FILE`, with its line. */
export function parseToml<S extends v.GenericSchema>(
  path: string,
  schema: S,
  text: string,
): v.InferOutput<S> {
  let data: unknown;
  try {
    data = parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    const line = error instanceof TomlError ? error.line : undefined;
    // The rest of the message quotes the file, and that could be a secret.
    throw damagedFile(path, `${errorMessage(error).split("\n")[0]}.`, line);
  }
  return parseData(path, schema, data);
}
