import { describeSession, describeSessions } from "@peaks/session";
import { type HandlerOf, handler } from "../handler.js";
import { aligned, more } from "../text.js";

export const info: HandlerOf<typeof describeSession> = handler(describeSession, (data) => [
  data.sessionId,
  `  folder  ${data.sessionRoot}`,
  data.mode && `  mode    ${data.mode}`,
]);

export const list: HandlerOf<typeof describeSessions> = handler(
  describeSessions,
  ({ sessions, omitted }) => [
    sessions.length === 0 && "No sessions.",
    ...aligned(sessions, ({ sessionId, lastActivity = "", active, paused }) => [
      sessionId,
      lastActivity,
      active ? "active" : "",
      paused ? "paused" : "",
    ]),
    more(omitted),
  ],
);
