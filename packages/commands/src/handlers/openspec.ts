import { resolve } from "node:path";
import type { ArchiveOptions, OptInChoice, RenderOptions, ValidateOptions } from "@peaks/openspec";
import {
  archiveChange,
  changeToRd,
  describeIssue,
  initOpenSpec,
  listChanges,
  optIn,
  renderChange,
  showChange,
  validateChange,
} from "@peaks/openspec";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import { unfinishedRequests } from "@peaks/workflow";
import type { CliContext, Reply } from "../handler.js";
import { handler, handlerOn, reply, usageError } from "../handler.js";

export const list = handler(listChanges, ({ changes, omitted }) => {
  const width = Math.max(...changes.map(({ id }) => id.length));
  return [
    count(changes.length + omitted, "open change"),
    ...changes.map(
      ({ id, status, completedTasks, totalTasks }) =>
        `  ${id.padEnd(width)}  ${status.padEnd(11)}  ${completedTasks}/${totalTasks} tasks`,
    ),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ];
});

export const show = handlerOn("changeId", showChange, ({ id, proposal, deltas, ...tasks }) => [
  `${id}: ${tasks.completedTasks}/${tasks.totalTasks} tasks`,
  proposal ? proposal.why : "It has no proposal.md.",
  ...(proposal?.whatChanges ?? []).map((item) => `  - ${item}`),
  deltas.length > 0 && "Deltas",
  ...deltas.map(
    ({ operation, spec, requirement, to }) =>
      `  ${operation.padEnd(8)}  ${spec}: ${requirement}${to ? ` -> ${to}` : ""}`,
  ),
]);

export const toRd = handlerOn("changeId", changeToRd, ({ acceptance, commitBoundaries }) => [
  "Acceptance",
  ...acceptance.map((item) => `  - ${item}`),
  ...commitBoundaries.flatMap(({ section, heading, todos, doneItems }) => [
    `${heading} (--section ${section})`,
    ...doneItems.map((task) => `  [x] ${task}`),
    ...todos.map((task) => `  [ ] ${task}`),
  ]),
]);

export const init = handler(initOpenSpec, ({ applied, files }) => {
  if (files.length === 0) return ["openspec/ is already set up."];
  return [applied ? "Wrote" : "Would write", ...files.map((path) => `  ${path}`)];
});

const choices: OptInChoice[] = ["enable", "skip", "never"];

export async function choose(ctx: Context, args: Record<OptInChoice, boolean>): Promise<Reply> {
  const [choice, other] = choices.filter((name) => args[name]);
  if (other) throw usageError("Give one of --enable, --skip and --never.", "openspec opt-in");
  return reply(await optIn(ctx, choice), ({ enabled, ask }) => {
    if (ask) return [choice ? "Skipped for this time." : "Should this project use OpenSpec?"];
    return [`This project ${enabled === false ? "does not use" : "uses"} OpenSpec.`];
  });
}

export function validate(ctx: Context, args: ValidateOptions & { changeId: string }): Reply {
  return reply(validateChange(ctx, args.changeId, args), ({ changeId, valid, issues, omitted }) => [
    valid && `${changeId} is valid.`,
    // INFO issues are also the report's warnings, which are printed anyway.
    ...issues
      .filter(({ level }) => level !== "INFO")
      .map((issue) => `  ${issue.level} ${describeIssue(issue)}`),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ]);
}

export async function render(ctx: CliContext, args: RenderOptions): Promise<Reply> {
  const report = await renderChange(ctx, { ...args, request: resolve(ctx.cwd, args.request) });
  return reply(report, ({ applied, files, removed }) => [
    applied ? "Wrote" : "Would write",
    ...files.map((path) => `  ${path}`),
    removed.length > 0 && (applied ? "Removed" : "Would remove"),
    ...removed.map((path) => `  ${path}`),
  ]);
}

export async function archive(
  ctx: Context,
  args: ArchiveOptions & { changeId: string },
): Promise<Reply> {
  const unfinished = await unfinishedRequests(ctx, args.changeId);
  return reply(await archiveChange(ctx, args.changeId, { ...args, unfinished }), (data) => [
    `${data.applied ? "Archived" : "Would archive"} ${data.changeId} in ${data.to}`,
    ...data.specsUpdated.map((path) => `  ${path}`),
    data.specsUpdated.length > 0 &&
      `  ${Object.entries(data.totals)
        .map(([operation, amount]) => `${amount} ${operation}`)
        .join(", ")}`,
    data.waived && `  ${data.waived}`,
  ]);
}
