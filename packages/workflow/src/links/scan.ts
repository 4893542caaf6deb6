import { isPackageJson } from "@peaks/changes";
import { atLeast } from "@peaks/gates";
import type { Link } from "./link.js";

/** The project scan: its documents at the start, its stack rules at the gates, its notes in review. */
export const scan: Link = {
  async started(ctx, { request }) {
    return (await import("./scan-documents.js")).scanForRequest(ctx, request);
  },

  async problems(_ctx, { code, gate, bench }) {
    const changes = atLeast(gate, "implemented") ? (code.changes() ?? []) : [];
    const manifests = changes.filter(({ path }) => isPackageJson(path));
    if (manifests.length === 0) return [];
    return (await import("./scan-conflicts.js")).stackConflicts(bench, manifests);
  },

  async guide(ctx, { code, step }) {
    if (step !== "review") return undefined;
    const { reviewNotes } = await import("./scan-notes.js");
    return { notes: await reviewNotes(ctx.root, code.changes() ?? []) };
  },
};
