import { strayHome } from "@peaks/git";
import { commandLine } from "@peaks/text";
import { isLight } from "../documents/vocabulary.js";
import type { Code, RequestFacts } from "../facts.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";
import { repairStatus } from "../repair.js";
import type { Rule } from "../trial.js";
import { pendingRuling } from "../trial.js";
import { typeFit } from "../type-fit.js";

export const somethingChanged: Rule = ({ request, code, gate, reaffirm }): Problem[] => {
  if (!atLeast(gate, "implemented")) return [];
  if (code.changes()?.length === 0) {
    const message =
      "No file has changed since the request began. If the work came first, move the base with `peaks request rebase`.";
    return [{ code: "NO_CHANGE", key: "no-change", message }];
  }
  const { verdict } = request.proof;
  const repairing =
    verdict && !verdict.repaired && verdict.cycles < repairStatus(request).cycleCount;
  if (!repairing || reaffirm || !verdict.tree || code.since(verdict.tree).length > 0) return [];
  const message =
    "No file has changed since QA's verdict. Make the repair, or add --reaffirm with why none is needed.";
  return [{ code: "NO_CHANGE", key: `no-repair:${verdict.cycles}`, message }];
};

export const typeFits: Rule = ({ request, code, gate }) => {
  const changes = atLeast(gate, "implemented") ? code.changes() : undefined;
  const fit = changes && typeFit(request.type, changes);
  if (!fit?.tooLight) return [];
  const [better = "feature"] = fit.suggestedTypes;
  return [
    {
      code: "TYPE_MISMATCH",
      key: `type:${request.type}:${better}`,
      message: `The type ${request.type} has too few gates. ${fit.rationale}`,
      fix: commandLine(
        "peaks",
        "request",
        "retype",
        request.id,
        "--type",
        better,
        "--reason",
        "to fit the changed files",
      ),
    },
  ];
};

/** The workflow documents that a request has left in the project root. */
export function strayProblems(request: RequestFacts, code: Code): Problem[] {
  return (code.changes() ?? []).flatMap(({ path, status }) => {
    const home = status === "added" && strayHome(path);
    if (!home) return [];
    const message = `A workflow file is in the project root. Move it to ${request.dir}/${home}/.`;
    return { code: "ROOT_POLLUTION", path, key: `stray:${path}`, message };
  });
}

export const rootIsClean: Rule = (trial) => {
  const { request, code, gate, by } = trial;
  if (by !== "advance" || !atLeast(gate, "verdict-issued")) return [];
  const closes = isLight(request.type) || pendingRuling(trial)?.decision !== "repair";
  return closes ? strayProblems(request, code) : [];
};
