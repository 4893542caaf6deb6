import { runbook } from "@peaks/agents";
import type { Handler } from "../command.js";
import { handler } from "../command.js";
import { skillSource } from "./source.js";

export const show: Handler<{ skill?: string }> = handler(
  (ctx, { skill = "peaks-solo" }) => runbook({ source: skillSource(ctx), skill }),
  ({ sections }) => sections.flatMap(({ title, script }) => [title, ...script, ""]).slice(0, -1),
);
