import { nameSome } from "@peaks/text";
import { type RequestType, requestTypes } from "./documents/vocabulary.js";
import type { Change, FileClass } from "./facts.js";

/** The weightiest class in a change decides which types it fits. */
const fits: [FileClass, RequestType[]][] = [
  ["source", ["feature", "bugfix", "refactor"]],
  ["test", ["chore", "bugfix", "refactor"]],
  ["config", ["config", "chore"]],
  ["lockfile", ["chore"]],
  ["docs", ["docs"]],
];

const weight: Record<RequestType, number> = {
  docs: 0,
  chore: 1,
  config: 2,
  bugfix: 3,
  feature: 3,
  refactor: 3,
};

export interface TypeFit {
  consistent: boolean;
  /** Whether the type has fewer gates than the change needs. Only this is refused. */
  tooLight: boolean;
  suggestedTypes: RequestType[];
  breakdown: Record<FileClass, number>;
  rationale: string;
}

export function typeFit(type: RequestType, changes: readonly Change[]): TypeFit {
  const paths = (name: FileClass): string[] =>
    changes.filter((change) => change.class === name).map(({ path }) => path);
  const [deciding, suggestedTypes = [...requestTypes]] =
    fits.find(([name]) => paths(name).length > 0) ?? [];
  const size = (name: FileClass): number => paths(name).length;
  return {
    consistent: suggestedTypes.includes(type),
    tooLight: suggestedTypes.every((other) => weight[type] < weight[other]),
    suggestedTypes,
    breakdown: {
      source: size("source"),
      test: size("test"),
      config: size("config"),
      lockfile: size("lockfile"),
      docs: size("docs"),
    },
    rationale: deciding
      ? `A change to ${deciding} files (${nameSome(paths(deciding))}) fits ${suggestedTypes.join(", ")}.`
      : "Nothing has changed, which fits every type.",
  };
}

/** The type with the most gates. */
export function strictestType(types: readonly RequestType[]): RequestType | undefined {
  return types.toSorted((a, b) => weight[b] - weight[a])[0];
}
