import type { Context, Report } from "@peaks/runtime-fs";
import type { Presence } from "@peaks/session";
import { action, clip } from "@peaks/text";
import { type GroupOverview, isFinished } from "@peaks/work";
import type { Card, CardStatus } from "./card.js";
import type { Need } from "./needs.js";
import { type Overview, readOverview } from "./overview.js";

/** The overview cut down for a terminal or an agent. */
export interface Dashboard extends Pick<Overview, "changes" | "memory"> {
  /** The open ones. */
  requests: Omit<Card, "window" | "mode">[];
  /** Of all requests. `blocked` counts those that closed as blocked too. */
  counts: { total: number; open: number; byState: Partial<Record<CardStatus, number>> };
  groups: GroupOverview[];
  /** What the groups need of the user, a sentence each. */
  groupNeeds: string[];
  sprint?: string;
  presence: Pick<Presence, "skill" | "mode" | "gate"> | null;
  health: { ok: boolean; problems: string[] };
  /** How many of each list were left out. */
  omitted: Record<"requests" | "groups" | "groupNeeds" | "changes" | "problems", number>;
}

/** Leaves room in 4 KB for the envelope. */
const BUDGET_BYTES = 3600;
const LIST_LIMIT = 10;
const TEXT_LIMIT = 120;

function describeNeed({ title, reasons, steps }: Need): string {
  const commands = steps.map(({ command }) => `\`${command}\``);
  return `${title}: ${reasons.join(" ")} Run ${commands.join(", then ")}.`;
}

/** The dashboard with at most `limit` items in each list. */
function condense(overview: Overview, limit: number): Dashboard {
  const { requests, groups, changes, memory, presence, sprint, needs } = overview;
  const losses = needs.filter(({ kind }) => kind === "lost").map(describeNeed);
  const health = [...losses, ...overview.health];
  const groupNeeds = needs.filter(({ group }) => group).map(describeNeed);
  const short = (text: string): string => (limit === Infinity ? text : clip(text, TEXT_LIMIT));
  const open = requests.filter(({ step }) => step !== "done");
  const byState: Dashboard["counts"]["byState"] = {};
  for (const { status } of requests) byState[status] = (byState[status] ?? 0) + 1;
  const brief = limit === Infinity ? limit : Math.ceil(limit / 2);
  const beyond = ({ length }: readonly unknown[], most: number): number =>
    Math.max(0, length - most);
  return {
    requests: open.slice(0, limit).map(({ window: _window, mode: _mode, ...card }) => ({
      ...card,
      title: short(card.title),
      why: card.why && short(card.why),
    })),
    counts: { total: requests.length, open: open.length, byState },
    groups: groups
      .slice(0, brief)
      .map(({ wds: _, ...group }) => ({ ...group, goal: short(group.goal) })),
    groupNeeds: groupNeeds.slice(0, brief),
    changes: changes.slice(0, brief),
    sprint: sprint && short(sprint.text),
    memory: {
      ...memory,
      byKind: Object.fromEntries(Object.entries(memory.byKind).slice(0, limit)),
    },
    presence: presence && {
      skill: short(presence.skill),
      mode: presence.mode && short(presence.mode),
      gate: presence.gate && short(presence.gate),
    },
    health: { ok: health.length === 0, problems: health.slice(0, brief) },
    omitted: {
      requests: beyond(open, limit),
      groups: beyond(groups, brief),
      groupNeeds: beyond(groupNeeds, brief),
      changes: beyond(changes, brief),
      problems: beyond(health, brief),
    },
  };
}

/** The project on one screen. Unless `all` is asked for, the lists shrink until it fits in 4 KB. */
export async function dashboard(
  ctx: Context,
  { all }: { all?: boolean } = {},
): Promise<Report<Dashboard>> {
  const overview = await readOverview(ctx);
  const fitted = (limit: number): Dashboard => {
    const data = condense(overview, limit);
    const fits = all || limit === 0 || Buffer.byteLength(JSON.stringify(data)) <= BUDGET_BYTES;
    return fits ? data : fitted(limit - 1);
  };
  const hasWork =
    overview.sprint ||
    overview.requests.some(({ step }) => step !== "done") ||
    overview.groups.some(({ summary }) => !isFinished(summary));
  // An agent may be the reader, and must not be led to advance another window's request.
  const nextActions = hasWork ? [action("peaks resume")] : [];
  return { data: fitted(all ? Infinity : LIST_LIMIT), nextActions };
}
