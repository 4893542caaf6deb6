import { parseDocument, type Role, roles } from "@peaks/gates/documents";
import { attempt, listFiles, readText } from "@peaks/runtime-fs";
import { listSessions, type Session } from "@peaks/session";
import { fileStem, isId } from "@peaks/text";

/** Where a request's documents are. */
export interface RequestRef {
  id: string;
  session: Session;
  paths: Partial<Record<Role, string>>;
  /** Whether it is only in the safety copy, which `session.dir` then leads to. */
  isCopy?: boolean;
  /** The other checkout that its copy goes back to: one that is still there, or a WD's own worktree. */
  home?: string;
  /** Whether that copy is of another clone's request. */
  isTeams?: boolean;
  /** The ids of all the project's requests. Requests that were listed together read them once. */
  projectIds?(): ReadonlySet<string>;
}

/** The id of the request that a file belongs to. A numbered or shortened name leaves it to the heading. */
function idOf(root: string, role: Role, path: string, stem: string): string {
  if (!/^\d+-|-[\da-f]{12}$/.test(stem)) return stem;
  const text = attempt(() => readText(root, path));
  const heading = typeof text === "string" ? parseDocument(role, text).headingId : undefined;
  if (heading && fileStem(heading) === stem) return heading;
  const unnumbered = /^\d{3,}-(.+)/.exec(stem)?.[1];
  const letters = (name: string): string => name.toLowerCase().replace(/[._-]/g, "");
  if (!unnumbered) return stem;
  if (!heading) return /^0\d\d-/.test(stem) ? unnumbered : stem;
  return letters(heading).startsWith(letters(unnumbered)) || stem.startsWith("0") ? heading : stem;
}

/** The requests in one session. A file whose id is invalid is passed to `invalid` instead. */
export function requestsIn(
  root: string,
  session: Session,
  invalid?: (path: string) => void,
): RequestRef[] {
  const found = new Map<string, RequestRef>();
  for (const role of roles) {
    const folder = `${session.dir}/${role}/requests`;
    for (const name of listFiles(root, folder)) {
      if (!name.endsWith(".md") || name.startsWith(".")) continue;
      const [path, stem] = [`${folder}/${name}`, name.slice(0, -3)];
      const id = idOf(root, role, path, stem);
      if (!isId(id)) {
        invalid?.(path);
        continue;
      }
      const ref = found.get(id) ?? { id, session, paths: {} };
      if (stem === id || !ref.paths[role]) ref.paths[role] = path;
      found.set(id, ref);
    }
  }
  return [...found.values()];
}

/** Every request in the project, or in these sessions. */
export function allRequests(
  root: string,
  sessions: readonly Session[] = listSessions(root),
  invalid?: (path: string) => void,
): RequestRef[] {
  let ids: ReadonlySet<string> | undefined;
  const projectIds = (): ReadonlySet<string> => {
    ids ??= requestIds(root);
    return ids;
  };
  return sessions
    .flatMap((session) => requestsIn(root, session, invalid))
    .map((ref) => ({ ...ref, projectIds }));
}

export function requestIds(root: string): ReadonlySet<string> {
  return new Set(allRequests(root).map(({ id }) => id));
}

/** Where a role's document is, or would be written. */
export function documentPath({ id, session, paths }: RequestRef, role: Role): string {
  return paths[role] ?? `${session.dir}/${role}/requests/${fileStem(id)}.md`;
}

/** Where a session keeps the records of its sub-agents. */
export function dispatchFolder({ dir }: Session): string {
  return `${dir}/sc/dispatch`;
}
