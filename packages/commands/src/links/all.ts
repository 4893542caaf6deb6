import { join, posix, sep } from "node:path";
import { atLeast } from "@peaks/gates";
import { speaksOfFrontend } from "@peaks/gates/documents";
import type { Request } from "@peaks/requests";
import { exists, layout, mainCheckout, PeaksError, readText } from "@peaks/runtime-fs";
import { syncLink } from "@peaks/sync";
import { type Action, action, fields, nameSome, parseLines, unique } from "@peaks/text";
import { dispatchLink, workLink } from "@peaks/work";
import type { Link, Step } from "@peaks/workflow";

/** The request's documents that may hold a memory block. */
function marked(root: string, request: Request): { path: string; text: string }[] {
  const { documents, evidence, karpathy } = request;
  const written = evidence.filter(({ spec }) => spec.step !== "handoff");
  const files = [...Object.values(documents), ...written, karpathy];
  return unique(files.flatMap((one) => one?.path ?? []))
    .map((path) => ({ path, text: readText(root, path) ?? "" }))
    .filter(({ text }) => /peaks-memory:/i.test(text));
}

/** The command that turns a handoff's memory blocks into notes. A work definition's go to the main checkout. */
function extractCommand(root: string, { state }: Request, handoff: string): Action {
  const main = state.work ? mainCheckout(root) : root;
  const isInside = root.startsWith(main + sep);
  const artifact = isInside ? [join(root, handoff), "--project", main] : [handoff];
  return action("peaks memory extract", "--artifact", ...artifact, "--apply");
}

/** Shows past notes at the start, and gathers new ones at the end. With neither, nothing loads. */
const memoryLink: Link = {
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
    const { handoff } = request;
    const text = (handoff && readText(root, handoff)) || "";
    const documents = marked(root, request);
    if (documents.length === 0 && !/peaks-memory:/i.test(text)) return;
    const { readBlocks } = await import("@peaks/memory");
    const faults = documents.flatMap(({ path, text }) =>
      readBlocks(text).skipped.map(({ line, reason }) => `${path}:${line} (${reason})`),
    );
    const warning = `These memory blocks cannot become notes: ${nameSome(faults)}.`;
    const hasNotes = handoff && readBlocks(text).facts.length > 0;
    return {
      warnings: faults.length > 0 ? [warning] : [],
      nextActions: hasNotes ? [extractCommand(root, request, handoff)] : [],
    };
  },
};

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
const scanLink: Link = {
  async started(ctx, { request, tree, base }) {
    const { ensureScanDocuments } = await import("./scan-documents.js");
    const uncommitted = tree && base && [...base.inherited.map(({ path }) => path), ...tree.absent];
    const { data, warnings } = await ensureScanDocuments(ctx, request.session, uncommitted);
    return { data: { projectScan: data.path }, warnings };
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

const change = () => import("./openspec-change.js");

/** Ties a request to an OpenSpec change. A request with no change loads none of its code. */
const openspecLink: Link = {
  async prepare(ctx, { changeId, section }) {
    if (changeId !== undefined) return (await change()).prepare(ctx, changeId, section);
    if (section === undefined) return undefined;
    throw new PeaksError("USAGE", "--section needs --change-id.", {
      nextActions: [action("peaks openspec list")],
    });
  },
  async started(ctx, { request: { state } }) {
    if (state.link) return (await change()).started(ctx, state.link);
    const { shouldAskOptIn } = await import("./openspec-opt-in.js");
    if (!shouldAskOptIn(ctx)) return undefined;
    return { data: { askOpenSpec: true }, nextActions: [action("peaks openspec opt-in")] };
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

/** Asked in this order. Each imports its feature only once it knows that the feature applies. */
export const links: readonly Link[] = [
  memoryLink,
  scanLink,
  openspecLink,
  workLink,
  dispatchLink,
  syncLink,
];
