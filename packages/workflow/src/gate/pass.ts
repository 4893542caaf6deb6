import { afterPassing, atLeast, judge, type Problem, type Trial, waive } from "@peaks/gates";
import { oneLine } from "@peaks/markdown";
import { keepTree, writeProof } from "@peaks/requests";
import { type Context, redact } from "@peaks/runtime-fs";
import { type Loaded, onBench, withRequest } from "../load.js";
import { addEvent } from "../moves.js";
import { type Attempt, observe } from "./observe.js";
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

const strictRefusal: Problem = {
  code: "CONFIRMATION_REQUIRED",
  message: "Strict mode allows no waivers.",
};

/** Notes what the user overruled, and gives the text for the document's own note. */
function noteOverrides(
  current: Loaded,
  waived: readonly string[],
  { reason, reaffirm }: GateOptions,
  at: string,
): string | undefined {
  const bypass = waived.length > 0 && `bypass (${reason}): ${waived.join(" ")}`;
  const reaffirmed = reaffirm !== undefined && `reaffirmed: ${reaffirm}`;
  if (bypass) addEvent(current.request, "bypass", bypass, at);
  if (reaffirmed) addEvent(current.request, "note", reaffirmed, at);
  return [bypass || reason, reaffirmed].filter(Boolean).join("; ") || undefined;
}

/** Takes a request through a gate, or throws the refusal. Gives the working tree that it passed on. */
export async function passGate(
  ctx: Context,
  loaded: Loaded,
  passage: Passage,
): Promise<Pick<Loaded, "bench"> & { warnings: string[] }> {
  const { attempt, options } = passage;
  const { observed, runs, policy } = await observe(ctx, loaded, attempt);
  const { bench } = runs;
  const baseless = !bench.base && atLeast(attempt.gate, "implemented");
  const warnings = [
    ...runs.warnings,
    ...(baseless
      ? ["No commit is older than this request, so the rules about what changed were skipped."]
      : []),
  ];

  await withRequest(ctx, loaded.request, async (request) => {
    const current = onBench(request, bench);
    passage.guard(current);
    const { proof } = request;
    const at = ctx.now().toISOString();
    const tree = (): string => keepTree(proof, bench.tree.snapshot());
    recordRuns(request, runs);

    const trial: Trial = { ...attempt, request, code: current.code, observed };
    const found = judge(trial);
    const strict = options.allowIncomplete && attempt.asks === "all";
    const waivers =
      options.allowIncomplete && !strict
        ? waive(found, oneLine(redact(options.reason ?? "")), at, tree)
        : [];
    const excused = { ...request, proof: { ...proof, waivers: [...proof.waivers, ...waivers] } };
    const problems =
      waivers.length > 0
        ? judge({ ...trial, request: excused })
        : [...found, ...(strict ? [strictRefusal] : [])];
    if (problems.length > 0) {
      if (runs.fresh.length > 0) writeProof(ctx.root, request, proof);
      throw refusal(`${request.id} cannot pass ${attempt.gate}`, problems, passage.retry, warnings);
    }

    proof.waivers.push(
      ...waivers.map((waiver) => ({ ...waiver, message: redact(waiver.message) })),
    );
    Object.assign(proof, afterPassing(trial, tree), policy && { policy });
    if (atLeast(attempt.gate, "qa-handoff")) {
      const files = current.code.changes()?.map(({ path }) => path) ?? [];
      proof.sealed = { at: Date.now(), files };
    }
    const waived = waivers.map(({ code, message }) => `${code} ${message}`);
    await passage.commit(current, noteOverrides(current, waived, options, at));
  });
  return { bench, warnings };
}
