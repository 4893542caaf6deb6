import { runbook } from "@peaks/agents";
import { type Handler, handler } from "../../shell/command.js";
import { source } from "./source.js";

export const show: Handler<{ skill?: string }> = handler(
  (_ctx, { skill = "peaks-solo" }) => runbook({ source, skill }),
  ({ sections }) => sections.flatMap(({ title, script }) => [title, ...script, ""]).slice(0, -1),
);
