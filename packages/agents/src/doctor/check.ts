import type { Context, Report } from "@peaks/runtime-fs";
import { errorMessage, PeaksError } from "@peaks/runtime-fs";

/** Something that is wrong or, as a warning, harmless or merely not set up yet. */
export interface Finding {
  message: string;
  warning?: true;
  /** A command that puts it right. Without one, the message says what to do. */
  fix?: string;
}

/** A check's findings, and what to say if it has none. */
export interface Result {
  fine: string;
  findings: Finding[];
}

export interface Probe {
  id: string;
  run(ctx: Context): Result | Promise<Result>;
}

export interface Check {
  id: string;
  ok: boolean;
  message: string;
  warning?: true;
  fix?: string;
}

export interface Diagnosis {
  checks: Check[];
}

export const RECONCILE = "peaks workspace reconcile --apply";

const SHOWN = 5;

export function findingOf(error: unknown): Finding {
  const fix = error instanceof PeaksError ? error.nextActions[0] : undefined;
  return { message: `${errorMessage(error)}${fix ? "" : " Correct the file or restore it."}`, fix };
}

async function runProbe(ctx: Context, { id, run }: Probe): Promise<[Check, string[]]> {
  const { fine, findings } = await Promise.resolve(ctx)
    .then(run)
    .catch((error): Result => ({ fine: "", findings: [findingOf(error)] }));
  const failures = findings.filter(({ warning }) => !warning);
  const worst = failures.length > 0 ? failures : findings;
  const messages = [...new Set(worst.map(({ message }) => message))];
  const more = messages.length > SHOWN ? [`And ${messages.length - SHOWN} more.`] : [];
  const fixes = worst.flatMap(({ fix }) => fix ?? []).slice(0, SHOWN);
  const message = [...messages.slice(0, SHOWN), ...more].join("\n") || fine;
  return [
    { id, ok: failures.length === 0, message, warning: worst[0]?.warning, fix: fixes[0] },
    fixes,
  ];
}

/** Runs every probe. One that throws has failed, and the others still run. */
export async function diagnose(ctx: Context, probes: Probe[]): Promise<Report<Diagnosis>> {
  const results = await Promise.all(probes.map((probe) => runProbe(ctx, probe)));
  const checks = results.map(([check]) => check);
  const failed = checks.filter(({ ok }) => !ok).map(({ id }) => id);
  return {
    data: { checks },
    warnings: checks.flatMap(({ warning, message }) => (warning ? message.split("\n") : [])),
    nextActions: [...new Set(results.flatMap(([, fixes]) => fixes))],
    failure:
      failed.length > 0
        ? { code: "DOCTOR_FAILED", message: `These checks failed: ${failed.join(", ")}.` }
        : undefined,
  };
}
