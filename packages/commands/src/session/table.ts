import { command } from "../command.js";
import { all, noRotateOnOuterMismatch, preview, sessionId } from "../options.js";

const lines = (what: string) => ({ type: "string", describe: `${what}, one a line` }) as const;

export const sessionCommands = [
  command({
    name: "workspace init",
    summary: "Give this window a session",
    options: {
      sessionId: { ...sessionId, describe: "Bind this session, making it if need be" },
      noRotateOnOuterMismatch,
    },
    load: async () => (await import("./workspace.js")).init,
  }),
  command({
    name: "workspace reconcile",
    summary: "Move older layouts into place, repair the binding and delete empty sessions",
    example: "peaks workspace reconcile --apply --older-than 7",
    options: {
      olderThan: { type: "count", describe: "Days before an empty session is deleted (default 7)" },
      ...preview,
    },
    load: async () => (await import("./workspace.js")).reconcile,
  }),
  command({
    name: "session info",
    summary: "Show this window's session",
    example: "peaks session info --active",
    options: {
      active: { type: "boolean", describe: "The active session (the default)" },
      sessionId,
    },
    load: async () => (await import("./info.js")).info,
  }),
  command({
    name: "session list",
    summary: "List the sessions",
    options: { all },
    load: async () => (await import("./info.js")).list,
  }),
  command({
    name: "session checkpoint",
    summary: "Save where the work stands",
    example: 'peaks session checkpoint --current-plan "the parser is done; the printer is next"',
    options: {
      reason: {
        type: "string",
        describe:
          "periodic (the default), artifact-written, context-fill, user-pause or user-close",
      },
      currentPlan: { type: "string", describe: "What comes next" },
      openQuestions: lines("Questions"),
      recentDecisions: lines("Decisions"),
      todoState: lines("Things to do"),
      recentArtifactPaths: lines("Files"),
      skillsActive: lines("Skills"),
      gitStatus: { type: "string", describe: "Replaces the status that peaks reads itself" },
      note: { type: "string", describe: "What to know on coming back" },
      sessionId,
    },
    load: async () => (await import("./checkpoint.js")).save,
  }),
  command({
    name: "session resume",
    summary: "Print a checkpoint as Markdown",
    options: {
      from: { type: "string", describe: "The checkpoint's file (default: the newest)" },
      sessionId,
    },
    load: async () => (await import("./checkpoint.js")).show,
  }),
];
