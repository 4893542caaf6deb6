import { syncStandards } from "@peaks/scan";
import type { Handler } from "../command.js";
import { reply } from "../command.js";

export function sync(verb: "init" | "update"): Handler<{ apply: boolean }> {
  return async (ctx, { apply }) => {
    const report = await syncStandards(ctx, { apply });
    const isPending = !apply && report.data.plannedWrites.length > 0;
    const nextActions = isPending ? [`peaks standards ${verb} --apply`] : [];
    return reply({ ...report, nextActions }, ({ plannedWrites, writtenFiles }) => {
      if (plannedWrites.length === 0) return ["The standards are up to date."];
      if (apply) return writtenFiles.map((path) => `Wrote ${path}`);
      return plannedWrites.flatMap(({ path, action, diff }) => [
        `Would ${action === "append" ? "add to" : action} ${path}`,
        ...diff.split("\n").map((line) => `  ${line}`),
      ]);
    });
  };
}
