import { posix } from "node:path";
import { exists, layout, PeaksError, parseData, readJson, readText } from "@peaks/runtime-fs";
import { isId, once, plain } from "@peaks/text";
import * as v from "valibot";
import type { Charter } from "./files.js";
import { knownHeaders, readDefinitions } from "./files.js";
import type { Dependency } from "./format/definition.js";
import { dependencyKey } from "./format/definition.js";
import { stageOf } from "./format/terms.js";
import { parseHeader } from "./format/yaml.js";
import type { Place } from "./place.js";
import { placeOf } from "./place.js";

/** An unmet dependency. */
export interface Blocker extends Dependency {
  reason: string;
  /** For a WD or a group that exists: why waiting for it has not been enough. */
  cause?: "unfinished" | "blocked" | "cycle" | "duplicate";
  /** The file that has to be written or changed, where one would meet it. */
  file?: string;
  /** Whether the whole group waits for it. */
  external?: boolean;
}

export type Unmet = Pick<Blocker, "reason" | "cause" | "file"> | undefined;

const text = v.optional(v.string(), "");
const Header = v.object({ state: text, status: text });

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
async function checkFile(
  root: string,
  file: string,
  key: "state" | "status",
  wanted?: string,
): Promise<Unmet> {
  if (!exists(root, file)) return { file, reason: `${file} does not exist` };
  if (!wanted) return undefined;
  const { header } = await parseHeader(file, readText(root, file) ?? "");
  const found = plain(parseData(file, Header, header)[key]);
  if (found.toLowerCase() === wanted.toLowerCase()) return undefined;
  return { file, reason: `is ${found || `without a ${key}`}, needs ${wanted}` };
}

/** Why a group's dependency on another group is unmet, if it is. */
async function checkGroup(root: string, { type, ref, state }: Dependency): Promise<Unmet> {
  if (type !== "group") return { reason: "only a group can be an external dependency" };
  if (stageOf(state ?? "COMPLETE") !== "COMPLETE") {
    return { reason: `a group can only be required to be COMPLETE, not ${state}` };
  }
  if (!isId(ref) || !exists(root, `${layout.work}/${ref}`)) return { reason: "no such group" };
  const place = placeOf(root, ref);
  const { definitions } = await readDefinitions(place, knownHeaders(place));
  const done = definitions.filter(({ stage }) => stage === "COMPLETE").length;
  if (done > 0 && done === definitions.length) return undefined;
  return { cause: "unfinished", reason: `${done} of ${definitions.length} WDs complete` };
}

/** A dependency with its state, as one key. */
export function demandKey(dependency: Dependency): string {
  return `${dependencyKey(dependency)} ${dependency.state}`;
}

/** What is unmet outside a group's own WDs. */
export interface Outside {
  /** Specs, ADRs and research, by `demandKey`. */
  files: Map<string, Blocker>;
  groups: Blocker[];
}

/** Checks the files that WDs ask for, and the groups that the charter waits for. */
export async function checkOutside(
  { root, dir }: Place,
  { damage, externalDeps }: Charter,
  wanted: readonly Dependency[],
): Promise<Outside> {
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
  const { files, groups }: Outside = { files: new Map(), groups: [] };
  for (const [key, dependency] of new Map(wanted.map((each) => [demandKey(each), each]))) {
    const unmet = await check(dependency).catch((error: unknown) => {
      if (error instanceof PeaksError) return { reason: error.message };
      throw error;
    });
    if (unmet) files.set(key, { ...dependency, ...unmet });
  }
  if (damage) groups.push({ type: "file", ref: `${dir}/work.md`, reason: damage.message });
  for (const dependency of externalDeps) {
    const unmet = await checkGroup(root, dependency);
    if (unmet) groups.push({ ...dependency, ...unmet, external: true });
  }
  return { files, groups };
}
