import {
  type Context,
  errorMessage,
  findWorkTree,
  type Report,
  readConfig,
} from "@peaks/runtime-fs";
import { action, cut } from "@peaks/text";
import type { Exchanged, ExchangeOptions } from "./exchange.js";
import { homeOf } from "./home.js";
import { quietRemote } from "./quiet.js";
import type { LeftOut } from "./requests/offers.js";

type SyncOptions = Omit<ExchangeOptions, "edit">;

export interface Synced {
  remote: string;
  /** Request ids. */
  sent: string[];
  received: string[];
  /** Those that this clone and another both went on with. */
  diverged: string[];
  /** How many ids the lists leave out. */
  omitted: number;
  /** The files that `code` has sent, and those that it has not. */
  codeFiles: string[];
  leftOut: LeftOut[];
  /** The remote's files that were not taken in. */
  refused: { name: string; why: string }[];
}

const MAX_LISTED = 20;

/** What has been exchanged, or nothing if it can be told at once that there is no news. */
async function exchangeNews(
  ctx: Context,
  options: SyncOptions,
): Promise<Partial<Exchanged> & { remote: string }> {
  const isPlain = !options.code && !options.drop?.length;
  const remote = isPlain && quietRemote(ctx, homeOf(ctx), options.remote);
  return remote ? { remote } : (await import("./exchange.js")).exchange(ctx, options);
}

/** Exchanges requests and claims with the remote. It touches no branch, and no file outside the workflow folders. */
export async function sync(ctx: Context, options: SyncOptions = {}): Promise<Report<Synced>> {
  const result = await exchangeNews(ctx, options);
  const { remote, codeFiles = [], leftOut = [], warnings = [], diverged = [] } = result;
  const sent = cut([...(result.sent ?? [])], MAX_LISTED);
  const received = cut([...(result.received ?? [])], MAX_LISTED);
  const refused = [...(result.refused ?? [])]
    .slice(0, MAX_LISTED)
    .map(([name, why]) => ({ name, why }));
  const omitted = sent.omitted + received.omitted;
  const report = {
    data: {
      remote,
      sent: sent.items,
      received: received.items,
      diverged: [...diverged],
      omitted,
      codeFiles,
      leftOut,
      refused,
    },
    warnings: [...warnings],
  };
  if (refused.length === 0)
    return { ...report, nextActions: received.items.length > 0 ? [action("peaks resume")] : [] };
  const message = `On ${remote}, ${refused.map(({ why }) => why).join(" ")} Nothing of that was taken in. Dropping a file lets a clone that has it send it afresh.`;
  return {
    ...report,
    failure: { code: "DAMAGED_FILE", message },
    nextActions: [action("peaks sync", ...refused.map(({ name }) => `--drop=${name}`))],
  };
}

/** Whether the user has turned `sync` on. */
export function isShared({ root }: Context): boolean {
  return readConfig(root).sync === true && findWorkTree(root) !== undefined;
}

/** Syncs if that is turned on. What has been done here stays done, so a failure is only a warning. */
export async function syncIfShared(ctx: Context): Promise<string[]> {
  if (!isShared(ctx)) return [];
  try {
    const { warnings = [], failure } = await sync(ctx);
    return failure ? [...warnings, failure.message] : warnings;
  } catch (error) {
    return [`Not synced, so run \`peaks sync\` later. ${errorMessage(error)}`];
  }
}
