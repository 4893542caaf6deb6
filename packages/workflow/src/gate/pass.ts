import type { Problem, Trial, Waiver } from "@peaks/gates";
import { afterPassing, atLeast, judge, waive } from "@peaks/gates";
import { keepTree, writeProof } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { oneLine, redact } from "@peaks/text";
import type { Loaded } from "../load.js";
import { onBench, withRequest } from "../load.js";
import { addEvent } from "../moves.js";
import type { Attempt } from "./observe.js";
import { observe } from "./observe.js";
import type { GateOptions } from "./options.js";
import { refusal } from "./refusal.js";
import { recordRuns } from "./run-checks.js";

export interface Passage {
  attempt: Attempt;
  options: GateOptions;
  /** The command to run again after a refusal. */
  retry: string;
  /** Throws if the request has moved on while the checks ran. */
  guard(current: Loaded): void;
  /** Records the states, with the proof that the gate has just added to. It runs under the lock. */
  commit(current: Loaded, note: string | undefined): void | Promise<void>;
}

/** The working tree that a gate was passed on, and what there is to say about it. */
export interface Passed extends Pick<Loaded, "bench"> {
  warnings: string[];
}

const NO_BASE =
  "No commit is older than this request, so the rules about what changed were skipped.";

const strictRefusal: Problem = {
  code: "CONFIRMATION_REQUIRED",
  message: "Strict mode allows no waivers.",
};

/** Notes what the user overruled, and gives the text for the document's own note. */
function noteOverrides(
  current: Loaded,
  waivers: readonly Waiver[],
  { reason, reaffirm }: GateOptions,
  at: string,
): string | undefined {
  const waived = waivers.map(({ code, message }) => `${code} ${message}`);
  const bypass = waived.length > 0 && `bypass (${reason}): ${waived.join(" ")}`;
  const reaffirmed = reaffirm !== undefined && `reaffirmed: ${reaffirm}`;
  if (bypass) addEvent(current.request, "bypass", bypass, at);
  if (reaffirmed) addEvent(current.request, "note", reaffirmed, at);
  return [bypass || reason, reaffirmed].filter(Boolean).join("; ") || undefined;
}

/** The waivers that `--allow-incomplete` grants, and the problems that are left in spite of them. */
function judgeWithWaivers(
  trial: Trial,
  { allowIncomplete, reason = "" }: GateOptions,
  at: string,
  tree: () => string,
): { waivers: Waiver[]; problems: Problem[] } {
  const found = judge(trial);
  if (!allowIncomplete) return { waivers: [], problems: found };
  if (trial.asks === "all") return { waivers: [], problems: [...found, strictRefusal] };
  const waivers = waive(found, oneLine(redact(reason)), at, tree);
  const { request } = trial;
  const proof = { ...request.proof, waivers: [...request.proof.waivers, ...waivers] };
  return { waivers, problems: judge({ ...trial, request: { ...request, proof } }) };
}

/** Notes which files a seal covers, and when, so that a later touch has them read again. */
function markSealed({ request, code }: Loaded): void {
  const files = code.changes()?.map(({ path }) => path) ?? [];
  request.proof.sealed = { at: Date.now(), files };
}

/** Takes a request through a gate, or throws the refusal. */
export async function passGate(ctx: Context, loaded: Loaded, passage: Passage): Promise<Passed> {
  const { attempt, options, retry } = passage;
  const { gate } = attempt;
  const { observed, runs, policy } = await observe(ctx, loaded, attempt);
  const { bench, warnings } = runs;
  if (!bench.base && atLeast(gate, "implemented")) warnings.push(NO_BASE);

  await withRequest(ctx, loaded.request, async (request) => {
    const current = onBench(request, bench);
    passage.guard(current);
    recordRuns(request, runs);

    const { proof } = request;
    const at = ctx.now().toISOString();
    const tree = (): string => keepTree(proof, bench.tree.snapshot());
    const trial: Trial = { ...attempt, request, code: current.code, observed };
    const { waivers, problems } = judgeWithWaivers(trial, options, at, tree);
    if (problems.length > 0) {
      if (runs.fresh.length > 0) writeProof(ctx.root, request, proof);
      throw refusal(`${request.id} cannot pass ${gate}`, problems, retry, warnings);
    }

    for (const waiver of waivers)
      proof.waivers.push({ ...waiver, message: redact(waiver.message) });
    Object.assign(proof, afterPassing(trial, tree), policy && { policy });
    if (atLeast(gate, "qa-handoff")) markSealed(current);
    await passage.commit(current, noteOverrides(current, waivers, options, at));
  });
  return { bench, warnings };
}
