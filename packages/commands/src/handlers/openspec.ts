import { resolve } from "node:path";
import * as openspec from "@peaks/openspec";
import { count } from "@peaks/text";
import { unfinishedRequests } from "@peaks/workflow";
import type { CliContext, Handler, HandlerOf, On, Reply } from "../handler.js";
import { handler, handlerOn, reply, usageError } from "../handler.js";
import { indent } from "../text.js";

export const list: HandlerOf<typeof openspec.listChanges> = handler(
  openspec.listChanges,
  (data) => {
    const { changes, omitted } = data;
    const width = Math.max(...changes.map(({ id }) => id.length));
    return [
      count(changes.length + omitted, "open change"),
      ...changes.map(
        ({ id, status, completedTasks, totalTasks }) =>
          `  ${id.padEnd(width)}  ${status.padEnd(11)}  ${completedTasks}/${totalTasks} tasks`,
      ),
      omitted > 0 && `  and ${omitted} more (--all)`,
    ];
  },
);

export const show: On<"changeId"> = handlerOn("changeId", openspec.showChange, (data) => [
  `${data.id}: ${data.completedTasks}/${data.totalTasks} tasks`,
  data.proposal ? data.proposal.why : "It has no proposal.md.",
  ...(data.proposal?.whatChanges ?? []).map((item) => `  - ${item}`),
  data.deltas.length > 0 && "Deltas",
  ...data.deltas.map(
    ({ operation, spec, requirement, to }) =>
      `  ${operation.padEnd(8)}  ${spec}: ${requirement}${to ? ` -> ${to}` : ""}`,
  ),
]);

export const toRd: On<"changeId"> = handlerOn("changeId", openspec.changeToRd, (data) => [
  "Acceptance",
  ...data.acceptance.map((item) => `  - ${item}`),
  ...data.commitBoundaries.flatMap(({ section, heading, todos, doneItems }) => [
    `${heading} (--section ${section})`,
    ...doneItems.map((task) => `  [x] ${task}`),
    ...todos.map((task) => `  [ ] ${task}`),
  ]),
]);

export const init: HandlerOf<typeof openspec.initOpenSpec> = handler(
  openspec.initOpenSpec,
  ({ applied, files }) => {
    if (files.length === 0) return ["openspec/ is already set up."];
    return [applied ? "Wrote" : "Would write", ...indent(files)];
  },
);

const choices: openspec.OptInChoice[] = ["enable", "skip", "never"];

export async function choose(
  ctx: CliContext,
  args: Record<openspec.OptInChoice, boolean>,
): Promise<Reply> {
  const [choice, other] = choices.filter((name) => args[name]);
  if (other) throw usageError("Give one of --enable, --skip and --never.", "openspec opt-in");
  return reply(await openspec.optIn(ctx, choice), ({ enabled, ask }) => {
    if (ask) return [choice ? "Skipped for this time." : "Should this project use OpenSpec?"];
    return [`This project ${enabled === false ? "does not use" : "uses"} OpenSpec.`];
  });
}

export const validate: Handler<openspec.ValidateOptions & { changeId: string }> = handler(
  (ctx, args) => openspec.validateChange(ctx, args.changeId, args),
  ({ changeId, valid, issues, omitted }) => [
    valid && `${changeId} is valid.`,
    // INFO issues are also the report's warnings, which are printed anyway.
    ...issues
      .filter(({ level }) => level !== "INFO")
      .map((issue) => `  ${issue.level} ${openspec.describeIssue(issue)}`),
    omitted > 0 && `  and ${omitted} more (--all)`,
  ],
);

export const render: Handler<openspec.RenderOptions> = handler(
  (ctx, args) => openspec.renderChange(ctx, { ...args, request: resolve(ctx.cwd, args.request) }),
  ({ applied, files, removed }) => [
    applied ? "Wrote" : "Would write",
    ...indent(files),
    removed.length > 0 && (applied ? "Removed" : "Would remove"),
    ...indent(removed),
  ],
);

type ArchiveArgs = openspec.ArchiveOptions & { changeId: string };

export async function archive(ctx: CliContext, args: ArchiveArgs): Promise<Reply> {
  const unfinished = await unfinishedRequests(ctx, args.changeId);
  const report = await openspec.archiveChange(ctx, args.changeId, { ...args, unfinished });
  const totals = Object.entries(report.data.totals).map(([what, amount]) => `${amount} ${what}`);
  return reply(report, ({ applied, changeId, to, specsUpdated, waived }) => [
    `${applied ? "Archived" : "Would archive"} ${changeId} in ${to}`,
    ...indent(specsUpdated),
    specsUpdated.length > 0 && `  ${totals.join(", ")}`,
    waived && `  ${waived}`,
  ]);
}
