import { type Context, errorMessage, PeaksError, type Report } from "@peaks/runtime-fs";
import type { Action } from "@peaks/text";
import { distinctActions } from "@peaks/text";

/** Something that is wrong or, as a warning, harmless or merely not set up yet. */
export interface Symptom {
  message: string;
  warning?: true;
  /** A command that puts it right. Without one, the message says what to do. */
  fix?: Action;
}

/** Looks at one thing. It gives a single symptom, or a list and what to say if that is empty or `isListing`. */
export type Probe = (ctx: Context) => Examined | Promise<Examined>;
export type Examined = Symptom | { fine: string; symptoms: Symptom[]; isListing?: boolean };

export interface Diagnosis {
  checks: (Symptom & { id: string; ok: boolean })[];
}

const SHOWN = 5;

export function symptomOf(error: unknown): Symptom {
  const fix = error instanceof PeaksError ? error.nextActions[0] : undefined;
  return { message: `${errorMessage(error)}${fix ? "" : " Correct the file or restore it."}`, fix };
}

async function runProbe(ctx: Context, id: string, probe: Probe) {
  const found = await Promise.resolve(ctx).then(probe).catch(symptomOf);
  const { fine, symptoms } = "fine" in found ? found : { fine: "", symptoms: [found] };
  const failures = symptoms.filter(({ warning }) => !warning);
  const worst = failures.length > 0 ? failures : symptoms;
  const messages = [...new Set(worst.map(({ message }) => message))];
  const more = messages.length > SHOWN ? [`And ${messages.length - SHOWN} more.`] : [];
  const fixes = worst.flatMap(({ fix }) => fix ?? []).slice(0, SHOWN);
  const said = [...messages.slice(0, SHOWN), ...more];
  const message = [
    ...(fine && (said.length === 0 || "isListing" in found) ? [fine] : []),
    ...said,
  ].join("\n");
  const ok = failures.length === 0;
  return { check: { id, ok, message, warning: worst[0]?.warning, fix: fixes[0] }, fixes, said };
}

/** Runs every probe. One that throws has failed, and the others still run. */
export async function diagnose(
  ctx: Context,
  probes: [id: string, Probe][],
): Promise<Report<Diagnosis>> {
  const results = await Promise.all(probes.map(([id, probe]) => runProbe(ctx, id, probe)));
  const checks = results.map(({ check }) => check);
  const failed = checks.filter(({ ok }) => !ok).map(({ id }) => id);
  const message = `These checks failed: ${failed.join(", ")}.`;
  return {
    data: { checks },
    warnings: results.flatMap(({ check, said }) => (check.warning ? said : [])),
    nextActions: distinctActions(results.flatMap(({ fixes }) => fixes)),
    failure: failed.length > 0 ? { code: "DOCTOR_FAILED", message } : undefined,
  };
}
