import type { Installed, InstallOptions } from "@peaks/agents";
import { hosts, install, runbook, uninstall } from "@peaks/agents";
import { count } from "@peaks/text";
import { handler } from "../command.js";

type Args = Omit<InstallOptions, "source">;

function changeLines({ changes, dryRun }: Installed, forWhom = ""): string[] {
  if (changes.length === 0) return ["Nothing to change"];
  // A skill is several files, and is listed once.
  const lines = changes.map(
    ({ action, path }) => `  ${action} ${path.replace(/(\/skills\/[^/]+\/).*/, "$1")}`,
  );
  const verb = dryRun ? "Would change" : "Changed";
  return [`${verb} ${count(changes.length, "file")}${forWhom}`, ...new Set(lines)];
}

export const add = handler(
  (ctx, args: Args) => install(ctx, { ...args, source: ctx.assets.skills }),
  (data) => {
    const names = data.agents.map((id) => hosts[id].name).join(", ");
    return changeLines(data, names && ` for ${names}`);
  },
);

export const takeOut = handler(
  (ctx, args: Args) => uninstall(ctx, { ...args, source: ctx.assets.skills }),
  changeLines,
);

export const show = handler(
  (ctx, { skill = "peaks-solo" }: { skill?: string }) =>
    runbook({ source: ctx.assets.skills, skill }),
  ({ sections }) => sections.flatMap(({ title, script }) => [title, ...script, ""]).slice(0, -1),
);
