import { type Classification, classify } from "@peaks/gates";
import { roles } from "@peaks/gates/documents";
import type { Summary } from "@peaks/requests";
import type { Session } from "@peaks/session";

/** An open request's kind and state, without a look at its evidence or code. */
export function glance(summary: Summary): Classification {
  return classify({
    type: summary.state.type,
    states: summary.state.roles,
    damaged: summary.damage.length > 0,
  });
}

/** Orders open requests: the current session, then in flight and not blocked, then the latest, then id. */
export function byPriority(open: readonly Summary[], current: Session | undefined): Summary[] {
  const ranked = open.map((summary) => {
    const { kind, state } = glance(summary);
    const here = Number(summary.session.dir === current?.dir);
    return { summary, here, moving: Number(kind === "in-flight" && state !== "blocked") };
  });
  return ranked
    .sort(
      (a, b) =>
        b.here - a.here ||
        b.moving - a.moving ||
        b.summary.state.updatedAt - a.summary.state.updatedAt ||
        (a.summary.id < b.summary.id ? -1 : 1),
    )
    .map(({ summary }) => summary);
}

/** The states of a session's open requests, in a form that tells whether any has moved. */
export function progressMark(open: readonly Summary[], session: Session): string {
  return open
    .filter((summary) => summary.session.dir === session.dir)
    .map(
      (summary) =>
        `${summary.id}:${roles.flatMap((role) => summary.state.roles[role] ?? []).join(",")}`,
    )
    .sort()
    .join(" ");
}
