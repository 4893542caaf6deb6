import type { Reply } from "@peaks/commands";
import { relativePath, relocatePaths } from "@peaks/runtime-fs";
import { quote } from "@peaks/text";
import { pinProject } from "./pin-project.js";

/** Runs a command again in the checkout that has its request, and answers as seen from `root`. */
export async function followRequest(
  refusal: Reply,
  root: string,
  runAt: (root: string) => Promise<Reply>,
): Promise<Reply> {
  const { data } = refusal;
  if (!("project" in data && "requestId" in data)) return refusal;
  const [project, requestId] = [String(data.project), String(data.requestId)];
  const reply = await runAt(project);
  const worktree = relativePath(root, project);
  relocatePaths(reply.data, worktree);
  pinProject(reply, project, ` ${quote(requestId)}`);
  Object.assign(reply.data, { worktree });
  return { ...reply, text: () => [...reply.text(), `The code of ${requestId} is in ${worktree}.`] };
}
