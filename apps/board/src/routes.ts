import { type Context, PeaksError } from "@peaks/runtime-fs";
import { redactedJson } from "@peaks/text";
import type { CardTarget } from "./overview/card.js";
import { readDocument, readNote, searchNotes } from "./overview/document.js";
import { readOverview } from "./overview/overview.js";
import { readRequestDetail } from "./request/detail.js";
import { readFileDiff } from "./request/diff.js";

function required(query: URLSearchParams, name: string): string {
  const value = query.get(name);
  if (!value || value.includes("\0")) throw new PeaksError("USAGE", `Give a valid ${name}.`);
  return value;
}

function targetOf(query: URLSearchParams): CardTarget {
  return {
    requestId: required(query, "requestId"),
    sessionId: required(query, "sessionId"),
    worktree: query.get("worktree") || undefined,
  };
}

/** What the page may ask, each under `api/`. None of them writes. */
const routes = {
  overview: (ctx) => readOverview(ctx),
  request: (ctx, query) => readRequestDetail(ctx, targetOf(query)),
  diff: (ctx, query) => readFileDiff(ctx, targetOf(query), required(query, "path")),
  document: (ctx, query) => readDocument(ctx, required(query, "path")),
  search: (ctx, query) => searchNotes(ctx, required(query, "query"), query.get("all") === "true"),
  note: (ctx, query) => readNote(ctx, required(query, "name")),
} satisfies Record<string, (ctx: Context, query: URLSearchParams) => object>;

/** The answer to each question. */
export type Api = { [Name in keyof typeof routes]: Awaited<ReturnType<(typeof routes)[Name]>> };

export async function answer(ctx: Context, path: string, query: URLSearchParams): Promise<string> {
  const route = Object.entries(routes).find(([name]) => path === `api/${name}`)?.[1];
  if (!route) throw new PeaksError("PAGE_NOT_FOUND", `There is nothing at ${path}.`);
  return redactedJson(await route(ctx, query));
}
