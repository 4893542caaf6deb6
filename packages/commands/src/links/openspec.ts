import { shouldAskOptIn } from "@peaks/openspec";
import { PeaksError } from "@peaks/runtime-fs";
import type { Link } from "@peaks/workflow";

const change = () => import("./openspec-change.js");

/** Ties a request to an OpenSpec change. A request with no change loads none of its code. */
export const openspecLink: Link = {
  async prepare(ctx, { changeId, section }) {
    if (changeId !== undefined) return (await change()).prepare(ctx, changeId, section);
    if (section === undefined) return undefined;
    throw new PeaksError("USAGE", "--section needs --change-id.", {
      nextActions: ["peaks openspec list"],
    });
  },
  async started(ctx, { request: { proof } }) {
    if (proof.link) return (await change()).started(ctx, proof.link);
    return shouldAskOptIn(ctx) ? { nextActions: ["peaks openspec opt-in"] } : undefined;
  },
  async problems(ctx, { request: { proof } }) {
    return proof.link ? (await change()).problems(ctx, proof.link) : [];
  },
  async guide(_, { request: { proof }, step }) {
    return proof.link && (await change()).guide(proof.link, step);
  },
  async handoff(ctx, { request }) {
    return request.proof.link ? (await change()).handoff(ctx, request) : [];
  },
  async ended(ctx, { request }) {
    return request.proof.link && (await change()).ended(ctx, request);
  },
};
