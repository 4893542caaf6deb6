import type { Option } from "@peaks/text";
import { action } from "@peaks/text";
import type { Assessment } from "./assess.js";

/** The user's choices. `target` holds the flags that name the request's session, where it takes any. */
export function optionsFor({ kind, step }: Assessment, id: string, target: string[]): Option[] {
  const resume: Option = {
    id: "resume",
    label: `Resume at the ${step} step`,
    command: action("peaks resume", "--accept", "--rid", id, ...target),
    recommended: true,
  };
  if (kind === "in-flight") return [resume];
  if (kind !== "resume") return [];
  return [
    resume,
    {
      id: "fresh",
      label: "Leave it open and start something else",
      command: action("peaks workspace init"),
      recommended: false,
    },
    {
      id: "abandon",
      label: "Abandon it; its files stay",
      command: action("peaks abandon", id, "--reason", "no longer wanted", ...target),
      recommended: false,
    },
  ];
}
