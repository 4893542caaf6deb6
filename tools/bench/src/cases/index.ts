import { table } from "@peaks/commands";
import { type Case, commandOf } from "../case.js";
import { agentCases } from "./agents.js";
import { budgetCases } from "./budgets.js";
import { groupCases } from "./groups.js";
import { integrationCases, knowledgeCases } from "./knowledge.js";
import { libraryCases } from "./libraries.js";
import { requestCases, sessionCases } from "./requests.js";

export const cases: Case[] = [
  ...budgetCases,
  ...requestCases,
  ...sessionCases,
  ...groupCases,
  ...knowledgeCases,
  ...integrationCases,
  ...agentCases,
  ...libraryCases,
];

/** The commands that have no case, and why. */
export const unmeasured: Record<string, string> = {
  "playwright start": "it starts a server, and its time is that server's",
  prove: "its time is that of the tests, and has a table of its own",
  sync: "it needs a remote, and has a table of its own",
  board: "it is a server, and has a table of its own, which `browser` selects",
};

/** The commands that have neither a case nor a reason for having none. */
export function forgotten(): string[] {
  const covered = new Set([
    ...cases.map(({ line }) => commandOf(line)),
    ...Object.keys(unmeasured),
  ]);
  return table.map(({ name }) => name).filter((name) => !covered.has(name));
}
