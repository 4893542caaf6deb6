import type { Context } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import { readDocument } from "./overview/document.js";
import { readNote, searchNotes } from "./overview/notes.js";
import { readOverview } from "./overview/overview.js";
import { readRequestDetail } from "./overview/request-detail.js";

function required(query: URLSearchParams, name: string): string {
  const value = query.get(name);
  if (!value || value.includes("\0")) throw new PeaksError("USAGE", `Give a valid ${name}.`);
  return value;
}

/** What the page may ask, each under `/api/`. None of them writes. */
const routes = {
  overview: (ctx) => readOverview(ctx),
  request: (ctx, query) =>
    readRequestDetail(ctx, {
      requestId: required(query, "requestId"),
      sessionId: required(query, "sessionId"),
      worktree: query.get("worktree") || undefined,
    }),
  document: (ctx, query) => readDocument(ctx, required(query, "path")),
  search: (ctx, query) => searchNotes(ctx, required(query, "query")),
  note: (ctx, query) => readNote(ctx, required(query, "name")),
} satisfies Record<string, (ctx: Context, query: URLSearchParams) => object>;

/** The answer to each question. */
export type Api = { [Name in keyof typeof routes]: Awaited<ReturnType<(typeof routes)[Name]>> };

export async function answer(ctx: Context, { pathname, searchParams }: URL): Promise<object> {
  const route = Object.entries(routes).find(([name]) => pathname === `/api/${name}`)?.[1];
  if (!route) throw new PeaksError("PAGE_NOT_FOUND", `There is nothing at ${pathname}.`);
  return route(ctx, searchParams);
}
