import type { Change } from "@peaks/gates";
import { acceptanceOf } from "@peaks/gates";
import type { Request } from "@peaks/requests";
import { FORMAT_VERSION, readJson, writeJson } from "@peaks/runtime-fs";
import type { Session } from "@peaks/session";
import { fileStem } from "@peaks/text";
import * as v from "valibot";
import { type Boundary, boundaryOf } from "./boundary.js";
import { type Impact, impactOf } from "./impact.js";

const names = v.optional(v.array(v.string()), () => []);
const Additions = v.object({ modules: names, files: names, artifacts: names, code: names });
type Additions = v.InferOutput<typeof Additions>;

/** Writes a derived record. What flags added to it on earlier calls is kept. */
function record<T extends object>(
  root: string,
  path: string,
  given: Partial<Additions>,
  derive: (added: Additions) => T,
): T & { path: string } {
  const earlier = readJson(root, path, v.object({ added: v.optional(Additions) }))?.added;
  const both = (key: keyof Additions): string[] => [
    ...new Set([...(earlier?.[key] ?? []), ...(given[key] ?? [])]),
  ];
  const added = {
    modules: both("modules"),
    files: both("files"),
    artifacts: both("artifacts"),
    code: both("code"),
  };
  const derived = derive(added);
  writeJson(root, path, { version: FORMAT_VERSION, ...derived, added });
  return { ...derived, path };
}

/** The caller holds the request's lock. */
export function recordImpact(
  root: string,
  request: Request | { id: string; session: Session },
  changes: readonly Change[],
  given: Partial<Additions> = {},
): Impact & { path: string } {
  const { id, session } = request;
  return record(root, `${session.dir}/sc/change-impact-${fileStem(id)}.json`, given, (added) =>
    impactOf(changes, added, "state" in request ? doubtsOf(request) : {}),
  );
}

/** The caller holds the request's lock. */
export function recordBoundary(
  root: string,
  request: Request,
  changes: readonly Change[],
  rollbackPoint: string | null,
  given: Partial<Additions> = {},
): Boundary & { path: string } {
  const path = `${request.dir}/sc/commit-boundary-${fileStem(request.id)}.json`;
  return record(root, path, given, (added) => boundaryOf(request, changes, rollbackPoint, added));
}

/** What a request's last proof leaves to people. */
function doubtsOf(request: Request): Parameters<typeof impactOf>[2] {
  const proof = request.state.proofs.at(-1);
  const claimed = acceptanceOf(request, proof).filter(({ status }) => status === "claimed");
  return { ...proof?.counts, claimed: claimed.length };
}
