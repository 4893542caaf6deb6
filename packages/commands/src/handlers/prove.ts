import type { ProveQuery } from "@peaks/workflow";
import { prove } from "@peaks/workflow";
import { type Handler, reply } from "../handler.js";
import { proofMarkdown, proofText } from "../proof-text.js";

export const showProof: Handler<ProveQuery & { markdown?: boolean }> = async (ctx, args) => {
  const report = await prove(ctx, args);
  if (!args.markdown) return reply(report, proofText);
  const lines = proofMarkdown(report.data);
  const data = { ...report.data, markdown: lines.join("\n") };
  return { ...report, data, text: () => lines, isDocument: true };
};
