import { strictestType } from "@peaks/gates";
import type { RequestDocument, RequestType, Role } from "@peaks/gates/documents";
import { parseDocument, roles } from "@peaks/gates/documents";
import { attempt, PeaksError, readText } from "@peaks/runtime-fs";
import type { RequestRef } from "./list.js";

export type RoleDocuments = Partial<Record<Role, RequestDocument & { path: string }>>;

export function readDocuments(
  root: string,
  { paths }: RequestRef,
): { documents: RoleDocuments; unreadable: PeaksError[] } {
  const [documents, unreadable]: [RoleDocuments, PeaksError[]] = [{}, []];
  for (const role of roles) {
    const path = paths[role];
    const text = path === undefined ? undefined : attempt(() => readText(root, path));
    if (text instanceof PeaksError) unreadable.push(text);
    else if (path !== undefined && text !== undefined)
      documents[role] = { ...parseDocument(role, text), path };
  }
  return { documents, unreadable };
}

/** A request's type and the time when it was made (0 if unknown), as its documents give them. */
export function outlineOf(documents: RoleDocuments): { type: RequestType; createdAt: number } {
  const all = Object.values(documents);
  const times = all.map(({ created = "" }) => Date.parse(created)).filter(Boolean);
  return {
    type: strictestType(all.flatMap(({ type }) => type ?? [])) ?? "feature",
    createdAt: times.length > 0 ? Math.min(...times) : 0,
  };
}
