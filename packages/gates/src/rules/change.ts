import { action } from "@peaks/text";
import { actions } from "../actions.js";
import { type Rule, verdictAt } from "../attempt.js";
import { strayHome } from "../documents/strays.js";
import { isLight } from "../documents/vocabulary.js";
import { type Code, editsSince, type RequestFacts } from "../facts.js";
import { atLeast } from "../gates.js";
import type { Problem } from "../problems.js";
import { typeFit } from "../type-fit.js";

export const somethingChanged: Rule = ({ request, code, gate, reaffirm }): Problem[] => {
  if (!atLeast(gate, "implemented")) return [];
  if (code.changes?.length === 0) {
    const message = `No file has been changed for this request. If its work is the last commit, \`${actions.rebase(request.id, "HEAD~")}\` counts that.`;
    return [{ code: "NO_CHANGE", key: "no-change", message }];
  }
  const { verdict, cycles } = request.state;
  const repairing = verdict && !verdict.repaired && verdict.cycle < cycles;
  if (!repairing || reaffirm || !verdict.change || editsSince(code, verdict.change).length > 0)
    return [];
  const message =
    "No file has changed since QA's verdict. Make the repair, or add --reaffirm with why none is needed.";
  return [{ code: "NO_CHANGE", key: `no-repair:${verdict.cycle}`, message }];
};

export const typeFits: Rule = ({ request, code, gate }) => {
  const changes = atLeast(gate, "implemented") ? code.changes : undefined;
  const fit = changes && typeFit(request.state.type, changes);
  if (!fit?.tooLight) return [];
  const [better = "feature"] = fit.suggestedTypes;
  return [
    {
      code: "TYPE_MISMATCH",
      key: `type:${request.state.type}:${better}`,
      message: `The type ${request.state.type} has too few gates. ${fit.rationale}`,
      fix: actions.retype(request.id, better),
    },
  ];
};

/** The workflow documents that a request has left in the project root. */
export function strayProblems(request: RequestFacts, code: Code): Problem[] {
  return (code.changes ?? []).flatMap(({ path, status }) => {
    const home = status === "added" && strayHome(path);
    if (!home) return [];
    const message = `A workflow file is in the project root. Move it to ${request.dir}/${home}/.`;
    return { code: "ROOT_POLLUTION", path, key: `stray:${path}`, message };
  });
}

export const rootIsClean: Rule = (attempt) => {
  const { request, code, gate, by } = attempt;
  if (by !== "advance" || !atLeast(gate, "verdict-issued")) return [];
  const closes = isLight(request.state.type) || verdictAt(attempt)?.leadsTo !== "repair";
  return closes ? strayProblems(request, code) : [];
};

export const sourceIsVisible: Rule = ({ observed }) =>
  (observed?.ignoredSource ?? []).map(({ path, importer }) => ({
    code: "IGNORED_SOURCE",
    path,
    key: `ignored:${path}`,
    message: `${importer} refers to ${path}, which an ignore rule would keep out of the commit. Change the rule, or add the file.`,
    fix: action("git add", "--force", "--", path),
  }));
