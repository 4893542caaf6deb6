import { posix } from "node:path";
import { exists, readJson } from "@peaks/runtime-fs";
import * as v from "valibot";

export const REGISTRY = ".spec/registry/manifest.json";

const Registry = v.pipe(
  v.object({
    specs: v.optional(v.array(v.object({ id: v.string(), path: v.optional(v.string()) })), []),
    features: v.optional(
      v.record(v.string(), v.object({ latest_file: v.nullish(v.string()) })),
      {},
    ),
  }),
  v.transform(({ specs, features }) =>
    [...specs, ...Object.entries(features).map(([id, each]) => ({ id, path: each.latest_file }))]
      .map(({ id, path }) => ({ id, path: path?.replace(/^(\.spec\/)?/, ".spec/") ?? "" }))
      .filter(({ path }) => path !== ""),
  ),
);

export type Registry = v.InferOutput<typeof Registry>;

export function readRegistry(root: string): Registry | undefined {
  return readJson(root, REGISTRY, Registry);
}

/** Where a spec that is not registered would be. */
export function usualSpecPath(ref: string): string {
  return `.spec/domains/${ref.replace(/\.md$/, "").replaceAll(".", "/")}.md`;
}

/** The file that a reference to a spec means. */
export function resolveSpec(root: string, registry: Registry, ref: string): string | undefined {
  const exact = registry.find(({ id }) => id === ref);
  if (exact) return exact.path;
  if (ref.includes(".") && exists(root, usualSpecPath(ref))) return usualSpecPath(ref);
  if (!ref.includes("/")) return undefined;
  const [domain, name] = [ref.slice(0, ref.indexOf("/")), posix.basename(ref)];
  return registry.find(({ path }) => {
    const stem = posix.basename(path, ".md");
    const inDomain = path.includes(`/${domain}/`) && stem.includes(name);
    return path.includes(ref) || inDomain || stem === name || stem.endsWith(`-${name}`);
  })?.path;
}
