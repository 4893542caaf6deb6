import { ChangeLink, gates, Policy, Reasons } from "@peaks/gates";
import { requestTypes, roles, statesOf, verdicts } from "@peaks/gates/documents";
import { readJson } from "@peaks/runtime-fs";
import { fileStem, once } from "@peaks/text";
import * as v from "valibot";
import type { RequestRef } from "../list.js";

/** Built on first use, as most requests have a ledger and never need it. */
const schema = once(() => {
  const text = v.optional(v.string());
  const list = <S extends v.GenericSchema>(item: S) => v.optional(v.array(item), () => []);
  const objectId = v.nullable(v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/)));
  /** A commit, and each file that differed from it: its id then, and the id that it had in the commit. */
  const Tree = v.object({
    commit: objectId,
    files: v.record(
      v.string(),
      v.object({ id: objectId, was: objectId, nested: v.optional(v.unknown()) }),
    ),
  });
  return v.object({
    type: v.optional(v.picklist(requestTypes)),
    // `base`, `reviewed` and each `tree` are keys of `trees`.
    trees: v.optional(v.record(v.string(), Tree), () => ({})),
    base: text,
    reviewed: text,
    reached: v.optional(v.picklist(["none", ...gates])),
    acceptanceIds: list(v.string()),
    seals: list(
      v.object({ evidence: v.string(), hash: v.string(), tree: v.string(), acceptance: text }),
    ),
    verdict: v.optional(
      v.object({
        verdict: v.picklist(verdicts),
        reasons: Reasons,
        cycles: v.number(),
        tree: text,
        repaired: v.optional(v.boolean()),
      }),
    ),
    warnedAt: v.optional(v.number()),
    extraCycles: v.optional(v.number(), 0),
    waivers: list(
      v.object({
        key: v.string(),
        code: v.string(),
        message: v.string(),
        reason: v.string(),
        at: v.string(),
        tree: text,
      }),
    ),
    confirmed: list(v.string()),
    parked: v.optional(
      v.record(v.picklist(roles), v.picklist(roles.flatMap(statesOf))),
      () => ({}),
    ),
    closed: v.optional(
      v.object({
        outcome: v.picklist(["passed", "bypassed", "blocked"]),
        at: v.string(),
        tree: text,
      }),
    ),
    events: list(
      v.object({
        at: v.string(),
        kind: v.picklist(["transition", "check", "bypass", "note"]),
        text: v.string(),
      }),
    ),
    policy: v.optional(Policy),
    link: v.optional(ChangeLink),
    work: v.optional(v.object({ started: v.optional(v.boolean()), mode: v.nullish(v.string()) })),
  });
});

/** What a peaks with no ledger recorded about a request. */
export type ProofFile = v.InferOutput<ReturnType<typeof schema>>;

export function noProof(): ProofFile {
  return v.parse(schema(), {});
}

export function readProofFile(root: string, { id, session }: RequestRef): ProofFile {
  return readJson(root, `${session.dir}/proof/${fileStem(id)}.json`, schema()) ?? noProof();
}
