import { posix } from "node:path";
import { atLeast } from "@peaks/gates";
import { speaksOfFrontend } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { readText } from "@peaks/runtime-fs";
import { fields, parseLines } from "@peaks/text";
import type { Link, Step } from "@peaks/workflow";

/** What is worth writing for front-end work. No gate reads these. */
function frontendDrafts(root: string, { dir, prd }: Request): Step["write"] {
  const scanned = fields(parseLines(readText(root, `${dir}/rd/project-scan.md`) ?? ""));
  const frontendOnly = scanned.some(
    ({ key, value }) => key === "frontend-only" && value.startsWith("true"),
  );
  const draft = (role: string, evidence: string): Step["write"][number] => ({
    evidence,
    path: `${dir}/${role}/${evidence}.md`,
    required: false,
  });
  return [
    ...(frontendOnly || speaksOfFrontend(prd?.lines ?? []) ? [draft("ui", "design-draft")] : []),
    ...(frontendOnly ? [draft("rd", "mock-plan")] : []),
  ];
}

/** The project scan: its documents at the start, its stack rules at the gates, its notes in review. */
export const scanLink: Link = {
  async started(ctx, { request }) {
    return (await import("./scan-documents.js")).scanForRequest(ctx, request);
  },

  async problems(_ctx, { code, gate, tree }) {
    const manifests = code.files.filter(({ path }) => posix.basename(path) === "package.json");
    if (!tree || !code.changes || !atLeast(gate, "implemented") || manifests.length === 0)
      return [];
    return (await import("./scan-conflicts.js")).stackConflicts(tree, manifests);
  },

  async guide(ctx, { request, code, step }) {
    if (step === "plan") return { write: frontendDrafts(ctx.root, request) };
    if (step !== "review") return undefined;
    const { reviewNotes } = await import("./scan-notes.js");
    return { notes: await reviewNotes(ctx.root, code.changes ?? []) };
  },
};
