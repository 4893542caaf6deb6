import { fileInfo, listFiles } from "@peaks/runtime-fs";
import { actingMode, isUnattended } from "@peaks/session";
import { cachedPosition } from "../cached-position.js";
import { firstDelivery } from "../heartbeat.js";
import type { Payload } from "../payload.js";
import type { Call, Window } from "../window.js";
import { findWindow } from "../window.js";
import type { Answer } from "./answer.js";

/** Whether the agent was sent back already, was cancelled, or is only waiting for its own tasks. */
function mayStop({ stop_hook_active, loop_count, status, background_tasks }: Payload): boolean {
  const waiting =
    background_tasks instanceof Object ? Object.keys(background_tasks).length : background_tasks;
  return (
    Boolean(stop_hook_active || loop_count || waiting) || /^(aborted|error)$/.test(status ?? "")
  );
}

/** Most turns end with nothing open, or before the code is written. This tells so without the gates. */
async function mayBeUnfinished({ ctx, session }: Window): Promise<boolean> {
  const inDevelopment = listFiles(ctx.root, `${session.dir}/rd/requests`).some(
    (name) => !fileInfo(ctx.root, `${session.dir}/txt/handoff-${name}`)?.size,
  );
  const position = inDevelopment && (await cachedPosition(ctx, session));
  return !!position && (position.others > 0 || !/^(prd|plan|implement)$/.test(position.step));
}

export async function stop(call: Call): Promise<Answer> {
  const window = mayStop(call.payload) ? undefined : findWindow(call);
  const { mode, pause, stall } = window?.record ?? {};
  if (!window || !mode || !isUnattended(actingMode(mode)) || pause) return undefined;
  if (!(await mayBeUnfinished(window))) return undefined;
  const work = await (await import("../unfinished.js")).unfinishedWork(window);
  if (!work) return undefined;
  const key = `stop ${work.place} ${mode} ${stall?.count ?? ""}`;
  if (!(await firstDelivery(call, window, key))) return undefined;
  const ending = `The user chose ${mode}, which ends with a pass, a block or their cancel. If only they can unblock the work, \`peaks pause --note "<why>"\` records that.`;
  return { goOn: [...work.lines, ending].join("\n") };
}
