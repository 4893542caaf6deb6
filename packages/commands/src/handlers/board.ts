import { type Dashboard, dashboard, startBoard, watchProject } from "@peaks/board";
import { errorMessage } from "@peaks/runtime-fs";
import { age, count, wrap } from "@peaks/text";
import { type CliContext, type Handler, type Lines, type Reply, reply } from "../handler.js";
import { aligned, more } from "../text.js";

function requestLines(requests: Dashboard["requests"], now: Date): string[] {
  const rows = aligned(requests, ({ requestId, type, step, status, updatedAt, worktree }) => [
    requestId,
    type,
    step ?? "?",
    status,
    updatedAt ? age(new Date(updatedAt), now) : "",
    worktree ? `in ${worktree}` : "",
  ]);
  return rows.flatMap((row, index) => [
    `  ${row}`,
    ...wrap(requests[index]?.why ?? "", 76, 2).map((line) => `    ${line}`),
  ]);
}

function section(label: string, lines: Lines): string[] {
  return lines
    .filter((line) => typeof line === "string")
    .map((line, index) => `${(index === 0 ? label : "").padEnd(10)}${line}`);
}

function lines(data: Dashboard, now: Date): Lines {
  const { requests, counts, groups, changes, memory, presence, health, omitted } = data;
  const tally = (amounts: object): string =>
    Object.entries(amounts)
      .flatMap(([name, amount]) => (amount > 0 ? `${amount} ${name}` : []))
      .join(", ");
  const progress = ({ id, completedTasks, totalTasks }: Dashboard["changes"][number]): string =>
    `${id}: ${completedTasks} of ${count(totalTasks, "task")}`;
  const active = Object.values(presence ?? {}).filter(Boolean);
  return [
    counts.open > 0
      ? count(counts.open, "open request")
      : 'No request is open. Begin with `peaks start "<title>"`.',
    ...requestLines(requests, now),
    more(omitted.requests),
    "",
    ...section("Requests", [counts.total > 0 && tally(counts.byState)]),
    ...section("Groups", [
      ...groups.map(({ group, summary }) => `${group}: ${tally(summary) || "empty"}`),
      more(omitted.groups),
    ]),
    ...section("Needs you", [...data.groupNeeds, more(omitted.groupNeeds)]),
    ...section("OpenSpec", [...changes.map(progress), more(omitted.changes)]),
    ...section("Sprint", [data.sprint]),
    ...section("Memory", [count(memory.total, "note")]),
    ...section("Presence", [active.join(", ") || "none"]),
    ...section("Health", health.ok ? ["ok"] : [...health.problems, more(omitted.problems)]),
  ];
}

export const show: Handler<{ watch: boolean; all: boolean }> = async (ctx, args) => {
  const read = async (): Promise<Reply> =>
    reply(await dashboard(ctx, args), (data) => lines(data, ctx.now()));
  const first = await read();
  let shown = JSON.stringify(first.data);
  const update = async (): Promise<void> => {
    const latest = await read();
    const facts = JSON.stringify(latest.data);
    if (facts !== shown) ctx.redraw(latest);
    shown = facts;
  };
  if (args.watch)
    watchProject(ctx, () => update().catch((error) => ctx.progress?.(errorMessage(error))));
  return first;
};

/** Replies once the board is listening. The open server then keeps the process alive. */
export async function serve(ctx: CliContext, args: { port?: number }): Promise<Reply> {
  const { url, port, warnings } = await startBoard(ctx, { ...args, assets: ctx.assets.board });
  return reply({ data: { url, port }, warnings }, () => [
    `The board is at ${url}`,
    "Anyone on this machine who has that address can read it. Stop it with Ctrl+C.",
  ]);
}
