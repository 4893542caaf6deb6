import { closestMatch } from "leven";
import * as v from "valibot";
import { damagedFile } from "../errors.js";
import { parseData, parseJson } from "../json.js";
import { layout } from "../layout.js";
import { readText } from "../read.js";
import { Checks, Config, FileClasses } from "./schema.js";

const isObject = (value: unknown): value is object =>
  value instanceof Object && !Array.isArray(value);

/** Keys that editors and other tools use, and that mean nothing to peaks. */
const isRemark = (key: string): boolean => /^(\$schema|version|\/\/.*|_?comment)$/i.test(key);

function unknownKey(place: string, typed: string, keys: string[]): string {
  const nearest = closestMatch(typed, keys, { maxDistance: Math.max(2, typed.length / 2) });
  const advice = nearest ? `Did you mean "${nearest}"?` : `The keys are ${keys.join(", ")}.`;
  return `"${place}${typed}" is no setting. ${advice}`;
}

/** People type this file, so keys and the archetype are taken in any letter case. Unknown keys go to `faults`. */
function respell(
  value: unknown,
  schema: { entries: object },
  faults: string[],
  place = "",
): unknown {
  if (!isObject(value)) return value;
  const keys = Object.keys(schema.entries);
  const entries = Object.entries(value).flatMap(([typed, inner]): [string, unknown][] => {
    const key = keys.find((known) => known.toLowerCase() === typed.toLowerCase());
    if (!key && !isRemark(typed)) faults.push(unknownKey(place, typed, keys));
    if (key === "checks") return [[key, respell(inner, Checks, faults, "checks.")]];
    if (key === "fileClasses") return [[key, respell(inner, FileClasses, faults, "fileClasses.")]];
    if (key === "archetype" && typeof inner === "string") return [[key, inner.toLowerCase()]];
    if (key !== "projects" || !isObject(inner)) return key ? [[key, inner]] : [];
    const projects = Object.entries(inner).map(([folder, checks]) => [
      folder,
      respell(checks, Checks, faults, `projects.${folder}.`),
    ]);
    return [[key, Object.fromEntries(projects)]];
  });
  return Object.fromEntries(entries);
}

const JsonObject = v.custom(isObject, "it must hold a JSON object");

/** The settings in the text of a config file, with defaults. No text gives the defaults. */
export function parseConfig(text: string | undefined): Config {
  const faults: string[] = [];
  const data = respell(parseJson(layout.config, JsonObject, text ?? "{}"), Config, faults);
  if (faults.length > 0) throw damagedFile(layout.config, faults.join(" "));
  return parseData(layout.config, Config, data);
}

export function readConfig(root: string): Config {
  return parseConfig(readText(root, layout.config));
}
