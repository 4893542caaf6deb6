import type { ListName } from "@peaks/gates";
import { count, nameSome } from "@peaks/text";
import type { Card } from "../overview/card.js";
import { stepTitles } from "../words.js";
import type { EvidenceView } from "./evidence.js";
import type { ProofView } from "./proof.js";

/** What a person who is about to merge should know first. */
export interface Conclusion {
  /** `holds` only for a request that passed, on the code that is here. */
  state: "holds" | "doubtful" | "open";
  headline: string;
  /** What the outcome does not cover. */
  caveats: string[];
}

const endings: Partial<Record<Card["status"], string>> = {
  bypassed: "It closed with waived gates.",
  blocked: "It closed as blocked.",
  unverified: "Its handoff was written without passing the gates.",
  abandoned: "It was abandoned.",
};

const notable: Partial<Record<ListName, string>> = {
  broken: "broken",
  lost: "lost",
  rewritten: "rewritten to pass",
  flaky: "flaky",
  alreadyFailing: "failing before the change too",
};

export interface Grounds {
  proof: ProofView;
  evidence: readonly EvidenceView[];
  /** The files that differ since it closed. */
  changed: readonly string[];
}

function caveatsOf({ proof, evidence }: Grounds, isOver: boolean): string[] {
  const unshown = isOver ? ["claimed", "unproven", "pending"] : ["claimed"];
  const claimed = proof.acceptance
    .filter(({ status }) => unshown.includes(status))
    .map(({ id }) => id);
  return [
    ...(claimed.length > 0 ? [`No named test shows ${nameSome(claimed, 10)}.`] : []),
    ...proof.tests.flatMap(({ list, count: size }) =>
      notable[list] ? `${count(size, "test")} ${size === 1 ? "is" : "are"} ${notable[list]}.` : [],
    ),
    ...evidence.flatMap(({ title, state, why }) =>
      state === "objects" ? `${title}: ${why}` : state === "warns" ? `${title} has warnings.` : [],
    ),
  ];
}

export function conclusionOf({ step, status }: Card, grounds: Grounds): Conclusion {
  const { proof, evidence, changed } = grounds;
  const caveats = caveatsOf(grounds, step === "done");
  const moved =
    changed.length > 0
      ? `Since it closed, there have been changes to ${nameSome(changed)}.`
      : proof.isOutdated &&
        `${step === "done" ? "Other" : "The"} code has changed since its checks ran.`;
  if (moved) caveats.unshift(moved);
  if (step !== "done") {
    const headline = `Not ready to merge: it is at ${stepTitles[step ?? "prd"]}.`;
    return { state: "open", headline, caveats };
  }
  const objects = evidence.some(({ state }) => state === "objects");
  const doubt =
    endings[status] ||
    (changed.length > 0 && "It passed, but its files are no longer as they passed.") ||
    (moved && "It passed, and its own files are as they passed.") ||
    (proof.ranBy && `It passed for ${proof.ranBy}. Its checks have not run here.`) ||
    (objects && "It passed, but a review objects.");
  if (doubt) return { state: "doubtful", headline: doubt, caveats };
  return { state: "holds", headline: "Every gate passed, on the code that is here.", caveats };
}
