import { orAbsent } from "@peaks/runtime-fs";
import * as v from "valibot";
import type { ProjectFiles } from "./files.js";

/**
 * What `extract` makes of some YAML files. One that cannot be parsed gives `null`. Loading the parser
 * takes longer than the rest of detection, so the answer is cached by the files' content.
 */
export async function fromYaml<T>(
  files: ProjectFiles,
  cache: { name: string; schema: v.GenericSchema<unknown, T> },
  paths: readonly string[],
  extract: (data: unknown) => T,
): Promise<T[]> {
  if (paths.length === 0) return [];
  const { Memo, readCache, stampOf, writeCache } = await import("@peaks/runtime-fs/cache");
  const known = new Memo(cache.schema, readCache(files.root, cache.name));
  const answers: T[] = [];
  for (const path of paths) {
    const text = files.read(path) ?? "";
    const parse = async (): Promise<T> => {
      const { parseYaml } = await import("@peaks/runtime-fs/yaml");
      return extract(orAbsent(() => parseYaml(path, v.unknown(), text)) ?? null);
    };
    const stamp = stampOf(path, text);
    answers.push(known.get(stamp) ?? known.set(stamp, await parse()));
  }
  if (known.changed && files.mayCache) writeCache(files.root, cache.name, known.toBuffer());
  return answers;
}
