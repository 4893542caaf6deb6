import type { Change } from "@peaks/gates";
import type { RequestType } from "@peaks/gates/documents";
import type { Request, Summary } from "@peaks/requests";
import { oneLine } from "@peaks/text";

export interface Boundary {
  sliceId: string;
  /** The files of the one commit. */
  files: string[];
  artifacts: string[];
  message: string;
  /** The newest commit that holds none of its work. */
  rollbackPoint: string | null;
}

const prefixes: Record<RequestType, string> = {
  feature: "feat",
  bugfix: "fix",
  refactor: "refactor",
  config: "chore",
  docs: "docs",
  chore: "chore",
};

export function commitMessage({ state: { type }, title }: Summary): string {
  return `${prefixes[type]}: ${oneLine(title).replace(/\.$/, "")}`;
}

/** The commit that would deliver a request. Nothing is committed. */
export function boundaryOf(
  request: Request,
  changes: readonly Change[],
  rollbackPoint: string | null,
  added: { artifacts?: readonly string[]; code?: readonly string[] } = {},
): Boundary {
  return {
    sliceId: request.id,
    files: [...new Set([...changes.map(({ path }) => path), ...(added.code ?? [])])],
    artifacts: [...(added.artifacts ?? [])],
    message: commitMessage(request),
    rollbackPoint,
  };
}
