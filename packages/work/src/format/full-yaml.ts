import { damagedFile, errorMessage } from "@peaks/runtime-fs";
import { parse, YAMLError } from "yaml";

/** Any YAML, with every scalar as text. A fault is `DAMAGED_FILE`; `offset` lines come before it. */
export function parseYaml(path: string, text: string, offset = 0): unknown {
  try {
    return parse(text, { schema: "failsafe", logLevel: "error", merge: true });
  } catch (error) {
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    const reason = errorMessage(error).replace(/ at line \d.*/s, "");
    throw damagedFile(path, `it is not valid YAML (${reason}).`, line && line + offset);
  }
}
