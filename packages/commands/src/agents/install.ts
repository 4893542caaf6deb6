import type { Installed, InstallOptions } from "@peaks/agents";
import { hosts, install, uninstall } from "@peaks/agents";
import { count } from "@peaks/text";
import type { Handler } from "../command.js";
import { handler } from "../command.js";
import { skillSource } from "./source.js";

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

export const add: Handler<Args> = handler(
  (ctx, args) => install(ctx, { ...args, source: skillSource(ctx) }),
  (data) => {
    const names = data.agents.map((id) => hosts[id].name).join(", ");
    return changeLines(data, names && ` for ${names}`);
  },
);

export const takeOut: Handler<Args> = handler(
  (ctx, args) => uninstall(ctx, { ...args, source: skillSource(ctx) }),
  changeLines,
);
