import type { Request } from "@peaks/requests";
import { exists, layout, mainCheckout, readText } from "@peaks/runtime-fs";
import { nameSome } from "@peaks/text";
import type { Link } from "@peaks/workflow";

/** The request's documents that may hold a memory block. */
function marked(root: string, request: Request): { path: string; text: string }[] {
  const { documents, evidence, karpathy } = request;
  const written = evidence.filter(({ spec }) => spec.step !== "handoff");
  const paths = [...Object.values(documents), ...written, karpathy].flatMap(
    (one) => one?.path ?? [],
  );
  return [...new Set(paths)]
    .map((path) => ({ path, text: readText(root, path) ?? "" }))
    .filter(({ text }) => /peaks-memory:/i.test(text));
}

/** Shows past notes at the start, and gathers new ones at the end. With neither, nothing loads. */
export const memoryLink: Link = {
  async started(ctx, { request }) {
    if (![ctx.root, mainCheckout(ctx.root)].some((root) => exists(root, layout.memory))) return;
    const { relevantMemories } = await import("@peaks/memory");
    const memories = relevantMemories(ctx, request.title);
    return memories.length > 0 ? { data: { memories } } : undefined;
  },
  async handoff({ root }, { request }) {
    const documents = marked(root, request);
    if (documents.length === 0) return [];
    const { memoryBlocks } = await import("@peaks/memory");
    const blocks = new Set(documents.flatMap(({ text }) => memoryBlocks(text)));
    return blocks.size > 0 ? ["## Memory", ...blocks] : [];
  },
  async ended({ root }, { request }) {
    const documents = marked(root, request);
    if (documents.length === 0) return;
    const { readBlocks } = await import("@peaks/memory");
    const faults = documents.flatMap(({ path, text }) =>
      readBlocks(text).skipped.map(({ line, reason }) => `${path}:${line} (${reason})`),
    );
    if (faults.length === 0) return;
    return { warnings: [`These memory blocks cannot become notes: ${nameSome(faults)}.`] };
  },
};
