import type { Diagnosis, Installed, InstallOptions } from "@peaks/agents";
import { doctor, hosts, install, runbook, skillDoctor, uninstall } from "@peaks/agents";
import { count } from "@peaks/text";
import { type Handler, handler } from "../handler.js";
import { aligned } from "../text.js";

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
  (ctx, args) => install(ctx, { ...args, source: ctx.assets.skills }),
  (data) => {
    const names = data.agents.map((id) => hosts[id].name).join(", ");
    const { todo = [] } = data;
    return [
      ...changeLines(data, names && ` for ${names}`),
      todo.length > 0 && "Left for you to do",
      ...todo.map((line) => `  ${line}`),
    ];
  },
);

export const takeOut: Handler<Args> = handler(
  (ctx, args) => uninstall(ctx, { ...args, source: ctx.assets.skills }),
  ({ left = [], ...data }) => [
    ...changeLines(data),
    left.length > 0 && "Left in place",
    ...left.map(({ path, holds }) => `  ${path}: ${holds}`),
  ],
);

export const show: Handler<{ skill?: string }> = handler(
  (ctx, { skill = "peaks-solo" }) => runbook({ source: ctx.assets.skills, skill }),
  ({ sections }) => sections.flatMap(({ title, script }) => [title, ...script, ""]).slice(0, -1),
);

function diagnosisText({ checks }: Diagnosis): string[] {
  const rows = checks.flatMap(({ id, ok, warning, message }) => {
    const [first = "", ...rest] = message.split("\n");
    const status = warning ? "warn" : "ok";
    return [[ok ? status : "FAIL", id, first], ...rest.map((line) => ["", "", line])];
  });
  return aligned(rows, (cells) => cells);
}

export const checkUp: Handler<object> = handler(
  (ctx) => doctor(ctx, { source: ctx.assets.skills }),
  diagnosisText,
);

export const checkSkills: Handler<object> = handler(
  (ctx) => skillDoctor(ctx, { source: ctx.assets.skills, parseCommand: ctx.parseCommand }),
  diagnosisText,
);
