import type { Trial } from "@peaks/gates";
import type { Request, Target } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { PeaksError } from "@peaks/runtime-fs";
import type { Mode } from "@peaks/session";
import { actingMode, currentMode } from "@peaks/session";
import { commandLine } from "@peaks/text";
import type { Attempt } from "./observe.js";

/** The flags that every command with a gate takes. */
export interface GateOptions extends Target {
  confirm?: boolean;
  /** Why outdated documents still hold. */
  reaffirm?: string;
  allowIncomplete?: boolean;
  reason?: string;
}

/** The mode that a gate acts in. With none recorded, `advance` is assisted and a transition just goes. */
export function gateMode(ctx: Context, { proof }: Request, by: Trial["by"]): Mode {
  const recorded = currentMode(ctx) ?? proof.work?.mode;
  return actingMode(recorded ?? (by === "advance" ? "assisted" : "full-auto"));
}

export function asksIn(mode: Mode): Trial["asks"] {
  return mode === "strict" ? "all" : mode === "assisted" ? "main" : undefined;
}

/** Checks the flags against each other, and turns them into an attempt at any gate. */
export function attemptOf(
  ctx: Context,
  request: Request,
  by: Trial["by"],
  options: GateOptions,
): Omit<Attempt, "gate"> {
  if (options.allowIncomplete && !options.reason?.trim()) {
    throw new PeaksError("USAGE", "--allow-incomplete needs --reason, which stays on the record.");
  }
  if (options.reaffirm?.trim() === "")
    throw new PeaksError("USAGE", "--reaffirm needs the reason why the documents still hold.");
  const { confirm, reaffirm, allowIncomplete } = options;
  return {
    by,
    asks: asksIn(gateMode(ctx, request, by)),
    confirm,
    reaffirm: reaffirm !== undefined,
    thorough: allowIncomplete,
  };
}

/** A command with the flags that it was given, to be run again after a refusal. */
export function retryCommand(
  command: string,
  { sessionId, reaffirm, reason, allowIncomplete, confirm }: GateOptions,
  asks: Trial["asks"],
): string {
  const text = (flag: string, value?: string) =>
    !!value && `--${flag}=${value.replace(/\s+/g, " ")}`;
  // Strict mode would refuse the waiver again.
  const refused = allowIncomplete && asks === "all";
  const flags = commandLine(
    ...(sessionId ? ["--session-id", sessionId] : []),
    text("reaffirm", reaffirm),
    ...(refused ? [] : [allowIncomplete && "--allow-incomplete", text("reason", reason)]),
    confirm && "--confirm",
  );
  return `${command} ${flags}`.trimEnd();
}
