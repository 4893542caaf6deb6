import { actions } from "@peaks/gates";
import type { LintFinding, RequestType, Role, State } from "@peaks/gates/documents";
import { lint } from "@peaks/gates/documents";
import type { Summary } from "@peaks/requests";
import {
  allRequests,
  hasEnded,
  lostRequests,
  readSummary,
  requireRequest,
  teamRequests,
} from "@peaks/requests";
import { type Context, PeaksError, type Report, readText } from "@peaks/runtime-fs";
import { listSessions, namedSession } from "@peaks/session";
import { count, cut, parseLines } from "@peaks/text";

interface DocumentTarget {
  rid: string;
  role: Role;
  sessionId?: string;
}

function readDocument(
  ctx: Context,
  target: DocumentTarget,
): { summary: Summary; path: string; content: string } {
  const ref = requireRequest(ctx, target);
  const path = ref.paths[target.role];
  const content = path === undefined ? undefined : readText(ctx.root, path);
  if (path !== undefined && content !== undefined)
    return { summary: readSummary(ctx.root, ref), path, content };
  throw new PeaksError("REQUEST_NOT_FOUND", `${ref.id} has no ${target.role} document.`, {
    nextActions: [actions.initRole(ref.id, target.role)],
  });
}

export interface Shown {
  requestId: string;
  role: Role;
  sessionId: string;
  state: State | undefined;
  requestType: RequestType;
  path: string;
  content: string;
}

export function showRequest(ctx: Context, target: DocumentTarget): Report<Shown> {
  const { summary, path, content } = readDocument(ctx, target);
  const damage = summary.damage.find(({ message }) => message.startsWith(path));
  if (damage) throw damage;
  const { role } = target;
  const [requestId, sessionId] = [summary.id, summary.session.id];
  const { type: requestType, roles } = summary.state;
  return { data: { requestId, role, sessionId, state: roles[role], requestType, path, content } };
}

export interface Linted {
  requestId: string;
  path: string;
  findings: LintFinding[];
  omitted: number;
}

export function lintRequest(
  ctx: Context,
  target: DocumentTarget & { all?: boolean },
): Report<Linted> {
  const { summary, path, content } = readDocument(ctx, target);
  const damage = summary.documents[target.role]?.damage;
  const findings = [
    ...(damage ? [{ ...damage, severity: "error" as const }] : []),
    ...lint(parseLines(content)),
  ];
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const { items, omitted } = cut(findings, target.all ? findings.length : 50);
  return {
    data: { requestId: summary.id, path, findings: items, omitted },
    failure:
      errors > 0
        ? { code: "LINT_FAILED", message: `${path} has ${count(errors, "error")}.` }
        : undefined,
  };
}

export interface Listed {
  requestId: string;
  sessionId: string;
  requestType: RequestType;
  title: string;
  states: Partial<Record<Role, State | "damaged">>;
  complete: boolean;
  inSafetyCopy?: boolean;
  /** Who last worked on it, if that was in another clone. */
  by?: string;
}

/** With no ledger a role's state is in its document, and may be unreadable. */
function statesShown({ state, imported, documents }: Summary): Listed["states"] {
  const damaged = Object.values(documents).filter((document) => imported && !document.state);
  return { ...state.roles, ...Object.fromEntries(damaged.map(({ role }) => [role, "damaged"])) };
}

/** The project's requests, the most recently updated first. */
export function listRequests(
  ctx: Context,
  { sessionId, role, all }: { sessionId?: string; role?: Role; all?: boolean },
): Report<{ requests: Listed[]; omitted: number }> {
  const { root } = ctx;
  const sessions = sessionId ? [namedSession(root, sessionId)] : listSessions(root);
  const present = allRequests(root, sessions);
  const own = [...present, ...(sessionId ? [] : lostRequests(root, present))];
  const summaries = [...own, ...(sessionId ? [] : teamRequests(root, own))]
    .filter(({ paths }) => !role || paths[role])
    .map((ref) => readSummary(root, ref))
    .sort((a, b) => b.state.updatedAt - a.state.updatedAt);
  const { items, omitted } = cut(summaries, all ? summaries.length : 30);
  const requests = items.map((summary): Listed => {
    return {
      requestId: summary.id,
      sessionId: summary.session.id,
      requestType: summary.state.type,
      title: summary.title.slice(0, 100),
      states: statesShown(summary),
      complete: hasEnded(root, summary),
      inSafetyCopy: (summary.isCopy && !summary.isTeams) || undefined,
      by: summary.ledger.at(-1)?.by,
    };
  });
  return {
    data: { requests, omitted },
    warnings: items.flatMap(({ damage }) => damage.map(({ message }) => message)),
  };
}
