import { posix } from "node:path";
import { caught, exists, parseData, readJson, readText } from "@peaks/runtime-fs";
import { once, plain } from "@peaks/text";
import * as v from "valibot";
import type { Dependency } from "./format/definition.js";
import { parseHeader } from "./format/yaml.js";
import { type Blockers, demandKey, type Unmet } from "./group.js";

const text = v.optional(v.string(), "");
const Header = v.object({ state: text, status: text });
type Key = keyof typeof Header.entries;

const REGISTRY = ".spec/registry/manifest.json";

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

type Registry = v.InferOutput<typeof Registry>;

/** Where a spec that is not registered would be. */
function usualSpecPath(ref: string): string {
  return `.spec/domains/${ref.replace(/\.md$/, "").replaceAll(".", "/")}.md`;
}

/** The file that a reference to a spec means. */
function resolveSpec(root: string, registry: Registry, ref: string): string | undefined {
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

/** Whether a file exists and, if a state is asked for, states it under `key`. */
async function checkFile(root: string, file: string, key: Key, wanted?: string): Promise<Unmet> {
  if (!exists(root, file)) return { file, reason: `${file} does not exist` };
  if (!wanted) return undefined;
  const { header } = await parseHeader(file, readText(root, file) ?? "");
  const found = plain(parseData(file, Header, header)[key]);
  if (found.toLowerCase() === wanted.toLowerCase()) return undefined;
  return { file, reason: `is ${found || `without a ${key}`}, needs ${wanted}` };
}

/** The unmet ones among dependencies on specs, ADRs and research, by `demandKey`. */
export async function checkFiles(root: string, wanted: Dependency[]): Promise<Blockers> {
  const readRegistry = once(() => readJson(root, REGISTRY, Registry));
  const check = async ({ type, ref, state }: Dependency): Promise<Unmet> => {
    if (type === "kb") return checkFile(root, `.kb/${ref.replace(/\.md$/, "")}.md`, "state");
    if (type === "adr") return checkFile(root, `.decisions/${ref}/adr.md`, "status", state);
    if (type !== "spec") return { reason: `a WD cannot depend on a "${type}"` };
    const registry = readRegistry();
    const file = registry && resolveSpec(root, registry, ref);
    if (file) return checkFile(root, file, "state", state);
    const reason = registry ? `not found in ${REGISTRY}` : `${REGISTRY} does not exist`;
    return { file: usualSpecPath(ref), reason };
  };
  const files: Blockers = new Map();
  const outside = wanted.filter(({ type }) => type !== "wd");
  for (const [key, dependency] of new Map(outside.map((each) => [demandKey(each), each]))) {
    const unmet = await check(dependency).catch((error) => ({ reason: caught(error).message }));
    if (unmet) files.set(key, { ...dependency, ...unmet });
  }
  return files;
}
