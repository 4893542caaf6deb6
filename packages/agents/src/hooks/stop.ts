import { fileInfo, listFiles } from "@peaks/runtime-fs";
import { actingMode, isUnattended, updateWindow } from "@peaks/session";
import { type Call, findWindow, type Payload, type Window } from "./window.js";

/** An agent that keeps editing and never passes the gate is let go after this many turns at one step. */
const TURNS_A_STEP = 5;

/** Whether the agent was cancelled, or is only waiting for its own tasks. */
function mayStop({ status, background_tasks: tasks }: Payload): boolean {
  const waiting = tasks instanceof Object ? Object.keys(tasks).length : tasks;
  return Boolean(waiting) || status === "aborted" || status === "error";
}

/** Most turns end with nothing open. This finds that out cheaply. */
function mayBeUnfinished({ ctx, session }: Window): boolean {
  return ["prd", "rd"]
    .flatMap((role) => listFiles(ctx.root, `${session.dir}/${role}/requests`))
    .some((name) => !fileInfo(ctx.root, `${session.dir}/txt/handoff-${name}`)?.size);
}

/**
 * Sends an unattended agent back to its open request, if that has moved since the last time: to another
 * step, or to code or documents that it did not have. Hosts' own flags for a repeat say nothing of that.
 */
export async function stop(call: Call): Promise<string | undefined> {
  const window = mayStop(call.payload) ? undefined : findWindow(call);
  const { mode, pause, stall } = window?.record ?? {};
  if (!window || !mode || !isUnattended(actingMode(mode)) || pause || !mayBeUnfinished(window))
    return undefined;
  const { stepLines, unfinishedWork } = await import("./unfinished.js");
  const work = await unfinishedWork(window);
  if (!work) return undefined;
  // A resume that the user has accepted is a new beginning.
  const step = [work.requestId, work.step.id, work.step.repairCycle, stall?.at].join(" ");
  const hasMoved = await updateWindow(window.ctx, window.session, ({ sentBack }) => {
    const marks = sentBack?.step === step ? sentBack.marks : [];
    const isStuck = marks.includes(work.mark) || marks.length >= TURNS_A_STEP;
    return isStuck ? undefined : { sentBack: { step, marks: [...marks, work.mark] } };
  });
  const ending = `The user chose ${mode}, which ends with a pass, a block or their cancel. If only they can unblock the work, or they have said to stop, \`peaks pause --note "<why>"\` records that.`;
  return hasMoved ? [...stepLines(work), ending].join("\n") : undefined;
}
