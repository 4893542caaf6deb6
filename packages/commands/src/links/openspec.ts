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
  async started(ctx, { request: { state } }) {
    if (state.link) return (await change()).started(ctx, state.link);
    return shouldAskOptIn(ctx) ? { nextActions: ["peaks openspec opt-in"] } : undefined;
  },
  async problems(ctx, { request: { state } }) {
    return state.link ? (await change()).problems(ctx, state.link) : [];
  },
  async guide(_, { request: { state }, step }) {
    return state.link && (await change()).guide(state.link, step);
  },
  async handoff(ctx, { request }) {
    return request.state.link ? (await change()).handoff(ctx, request) : [];
  },
  async ended(ctx, { request }) {
    return request.state.link && (await change()).ended(ctx, request);
  },
};
