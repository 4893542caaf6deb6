import { exists, layout, PeaksError, parseData, readText } from "@peaks/runtime-fs";
import { isId, plain } from "@peaks/text";
import * as v from "valibot";
import type { Dependency } from "./format/dependency.js";
import { dependencyKey } from "./format/dependency.js";
import { stageOf } from "./format/lifecycle.js";
import { parseHeader } from "./format/yaml.js";
import { readDefinitions } from "./group.js";
import { knownHeaders } from "./headers.js";
import { placeOf } from "./place.js";
import type { Registry } from "./specs.js";
import { REGISTRY, readRegistry, resolveSpec, usualSpecPath } from "./specs.js";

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

async function checkSpec(
  root: string,
  registry: Registry | undefined,
  { ref, state }: Dependency,
): Promise<Unmet> {
  const file = registry && resolveSpec(root, registry, ref);
  if (file) return checkFile(root, file, "state", state);
  const reason = registry ? `not found in ${REGISTRY}` : `${REGISTRY} does not exist`;
  return { file: usualSpecPath(ref), reason };
}

/** Why a group's dependency on another group is unmet, if it is. */
export async function checkGroup(root: string, { type, ref, state }: Dependency): Promise<Unmet> {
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

export const fileTypes: readonly string[] = ["spec", "adr", "kb"];

/** A dependency with its state, as one key. */
export function demandKey(dependency: Dependency): string {
  return `${dependencyKey(dependency)} ${dependency.state}`;
}

/** The unmet ones among dependencies on specs, ADRs and research, by `demandKey`. */
export async function checkFiles(
  root: string,
  dependencies: readonly Dependency[],
): Promise<Map<string, Blocker>> {
  let registry: Registry | undefined;
  const check = async (dependency: Dependency): Promise<Unmet> => {
    const { type, ref, state } = dependency;
    if (type === "kb") return checkFile(root, `.kb/${ref.replace(/\.md$/, "")}.md`, "state");
    if (type === "adr") return checkFile(root, `.decisions/${ref}/adr.md`, "status", state);
    if (type !== "spec") return { reason: `a WD cannot depend on a "${type}"` };
    registry ??= readRegistry(root);
    return checkSpec(root, registry, dependency);
  };
  const blockers = new Map<string, Blocker>();
  for (const [key, dependency] of new Map(dependencies.map((each) => [demandKey(each), each]))) {
    const unmet = await check(dependency).catch((error: unknown) => {
      if (error instanceof PeaksError) return { reason: error.message };
      throw error;
    });
    if (unmet) blockers.set(key, { ...dependency, ...unmet });
  }
  return blockers;
}
