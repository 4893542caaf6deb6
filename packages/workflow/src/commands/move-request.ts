import { evidencePath } from "@peaks/gates/documents";
import type { RequestRef } from "@peaks/requests";
import { proofPath } from "@peaks/requests";
import type { Context } from "@peaks/runtime-fs";
import { readText, remove, writeText } from "@peaks/runtime-fs";
import { currentMode, openSession, writePresence } from "@peaks/session";
import { withRequest } from "../load.js";

/** Documents that all of a session's requests read. */
const sessionDocuments = [
  "rd/project-scan.md",
  "rd/mock-plan.md",
  "system/existing-system.md",
  "ui/design-draft.md",
];

/**
 * Moves a request to another checkout, into a session of the same name with this window's mode.
 * Everything is copied before anything is deleted, so a move that was cut short can be made again.
 */
export async function moveRequest(
  ctx: Context,
  ref: RequestRef,
  root: string,
): Promise<RequestRef> {
  const there = { ...ctx, root };
  const { session } = await openSession(there, { sessionId: ref.session.id });
  await writePresence(there, session, { mode: currentMode(ctx) ?? undefined });
  const { dir } = ref.session;
  const arrival = (path: string): string => session.dir + path.slice(dir.length);
  return withRequest(ctx, ref, (request) => {
    const copy = (path: string, to = path): void => {
      const text = readText(ctx.root, path);
      if (text !== undefined) writeText(root, arrival(to), text);
    };
    const evidence = request.evidence.map(({ spec, path }) => ({
      path,
      own: `${dir}/${evidencePath(spec, ref.id)}`,
    }));
    const documents = Object.values(request.paths);
    for (const name of sessionDocuments) copy(`${dir}/${name}`);
    for (const { path, own } of evidence) copy(path, own);
    for (const path of [proofPath(ref), ...documents]) copy(path);
    for (const path of [...documents, ...evidence.map(({ own }) => own), proofPath(ref)]) {
      remove(ctx.root, path);
    }
    const paths = Object.entries(request.paths).map(([role, path]) => [role, arrival(path)]);
    return { id: ref.id, session, paths: Object.fromEntries(paths) };
  });
}
