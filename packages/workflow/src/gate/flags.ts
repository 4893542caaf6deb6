import type { Attempt, Consent, GateFlags } from "@peaks/gates";
import type { Request, Target } from "@peaks/requests";
import { type Context, PeaksError } from "@peaks/runtime-fs";
import { actingMode, currentMode } from "@peaks/session";
import type { Action } from "@peaks/text";

/** The flags that every command with a gate takes. */
export interface GateOptions extends Target, Omit<GateFlags, "asks"> {
  /** The seconds to wait for the checks. */
  wait?: number;
}

/** Which gates the mode pauses at. With no mode recorded, `advance` is assisted and a transition just goes. */
export function asksOf(ctx: Context, { state }: Request, by: Attempt["by"]): Consent["asks"] {
  const mode = actingMode(
    currentMode(ctx) ?? state.work?.mode ?? (by === "advance" ? "assisted" : "full-auto"),
  );
  return mode === "strict" ? "all" : mode === "assisted" ? "main" : undefined;
}

/** Checks the flags against each other, and adds what the mode asks for. */
export function gateFlags(
  ctx: Context,
  request: Request,
  by: Attempt["by"],
  options: GateOptions,
): GateFlags {
  const { confirm, reaffirm, allowIncomplete, reason } = options;
  if (allowIncomplete && !reason?.trim())
    throw new PeaksError("USAGE", "--allow-incomplete needs --reason, which stays on the record.");
  if (reaffirm?.trim() === "")
    throw new PeaksError("USAGE", "--reaffirm needs the reason why the documents still hold.");
  return { asks: asksOf(ctx, request, by), confirm, reaffirm, allowIncomplete, reason };
}

/** A command with the flags that it was given, to be run again after a refusal. */
export function retryOf(command: Action, flags: GateFlags, sessionId?: string): Action {
  const { reaffirm, reason, allowIncomplete, confirm, asks } = flags;
  const text = (flag: string, value?: string): string[] =>
    value ? [`--${flag}=${value.replace(/\s+/g, " ")}`] : [];
  // Strict mode would refuse the waiver again.
  const waiver =
    allowIncomplete && asks === "all"
      ? []
      : [...(allowIncomplete ? ["--allow-incomplete"] : []), ...text("reason", reason)];
  const kept = [...text("reaffirm", reaffirm), ...waiver, ...(confirm ? ["--confirm"] : [])];
  const aimed = sessionId ? command.with("--session-id", sessionId) : command;
  return kept.reduce((retry, flag) => retry.with(flag), aimed);
}
