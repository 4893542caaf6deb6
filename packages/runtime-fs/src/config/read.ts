import * as v from "valibot";
import { parseData, parseJson } from "../json.js";
import { layout } from "../layout.js";
import { readText } from "../read.js";
import { Checks, Config, FileClasses } from "./schema.js";

const keys = [Config, Checks, FileClasses].flatMap((schema) => Object.keys(schema.entries));

/** People type this file, so keys and the archetype are taken in any letter case. */
function respell(value: unknown): unknown {
  if (!(value instanceof Object) || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([typed, inner]) => {
      const key = keys.find((known) => known.toLowerCase() === typed.toLowerCase()) ?? typed;
      const isName = key === "archetype" && typeof inner === "string";
      return [key, isName ? inner.toLowerCase() : respell(inner)];
    }),
  );
}

const JsonObject = v.custom(
  (value) => value instanceof Object && !Array.isArray(value),
  "it must hold a JSON object",
);

/** The settings in the text of a config file, with defaults. No text gives the defaults. */
export function parseConfig(text: string | undefined): Config {
  return parseData(
    layout.config,
    Config,
    respell(parseJson(layout.config, JsonObject, text ?? "{}")),
  );
}

export function readConfig(root: string): Config {
  return parseConfig(readText(root, layout.config));
}
