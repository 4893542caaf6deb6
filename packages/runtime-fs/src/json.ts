import * as v from "valibot";
import { damagedFile, errorMessage, PeaksError } from "./errors.js";
import { readText } from "./read.js";

/** The format version of every file that peaks invents. */
export const FORMAT_VERSION = 1;

/** Checks data that came from the file `path`. A mismatch is `DAMAGED_FILE`, naming the key. */
export function parseData<S extends v.GenericSchema>(
  path: string,
  schema: S,
  data: unknown,
): v.InferOutput<S> {
  const result = v.safeParse(schema, data);
  if (result.success) return result.output;
  const reasons = result.issues.slice(0, 3).map((issue) => {
    const key = v.getDotPath(issue);
    return key ? `${key}: ${issue.message}` : issue.message;
  });
  throw damagedFile(path, `${reasons.join("; ")}.`);
}

/** Parses the text of the JSON file `path`. A newer format version is refused. */
export function parseJson<S extends v.GenericSchema>(
  path: string,
  schema: S,
  text: string,
): v.InferOutput<S> {
  let data: unknown;
  try {
    data = JSON.parse(text.trim());
  } catch (error) {
    // The parser quotes the file around the fault, and that could be a secret.
    const reason = errorMessage(error).replace(/, (\.\.\.)?".*/s, "");
    throw damagedFile(path, `it is not valid JSON (${reason}).`);
  }
  const version = data instanceof Object && "version" in data ? data.version : undefined;
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new PeaksError(
      "UNSUPPORTED_VERSION",
      `${path} has format version ${version}, and this peaks reads ${FORMAT_VERSION}. Upgrade peaks.`,
      { data: { path } },
    );
  }
  return parseData(path, schema, data);
}

/** A JSON file's checked content: `undefined` if it is absent, an error if it is damaged. */
export function readJson<S extends v.GenericSchema>(
  root: string,
  path: string,
  schema: S,
): v.InferOutput<S> | undefined {
  const text = readText(root, path);
  return text === undefined ? undefined : parseJson(path, schema, text);
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
