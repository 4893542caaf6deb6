import { canBeSmall, isLight, type PrdContent, type RequestType } from "@peaks/gates/documents";
import { allRequests, keepCopy, openAmong } from "@peaks/requests";
import { type Context, findWorkTree, type Report, readConfig } from "@peaks/runtime-fs";
import type { Opened, OpenOptions } from "@peaks/session";
import { currentMode, openSession, readPresenceFile, writePresence } from "@peaks/session";
import { nameSome, redact, slugify } from "@peaks/text";
import { createRequest, refuseTakenId } from "../create.js";
import { askLinks, tellLinks, withAdditions } from "../links.js";
import { NO_GIT } from "../refusal.js";
import { type StepData, stepOf } from "../step.js";

export interface StartOptions extends OpenOptions {
  title: string;
  id?: string;
  type?: RequestType;
  small?: boolean;
  mode?: string;
  /** The OpenSpec change to carry out, and the section of its tasks. */
  changeId?: string;
  section?: number;
  prd?: PrdContent;
}

export interface Started extends StepData, Pick<Opened, "rotation"> {
  sessionId: string;
  /** The notes that bear on the title, if any do. */
  memories?: { name: string; title: string }[];
  /** The session's scan of the project. */
  projectScan?: string;
  /** The user has yet to say whether the project uses OpenSpec. */
  askOpenSpec?: true;
}

/** Begins a request: workspace, presence and the PRD. Nothing is written if it is refused. */
export async function start(ctx: Context, options: StartOptions): Promise<Report<Started>> {
  const { title, type = "feature" } = options;
  const id =
    options.id ?? (slugify(redact(title)) || `request-${ctx.now().getTime().toString(36)}`);
  const present = allRequests(ctx.root);
  refuseTakenId(ctx.root, id, present);
  // A damaged file must stop the start before anything is written.
  const { smallLines } = readConfig(ctx.root);
  readPresenceFile(ctx.root);
  const [prepared] = await askLinks(ctx, (link) => link.prepare?.(ctx, options));
  const others = openAmong(ctx.root, present).map((other) => other.id);

  const { session, rotation } = await openSession(ctx, options);
  // The request comes last: once it exists, a start that was cut short cannot be run again.
  const presence = await writePresence(ctx, session, { mode: options.mode, gate: "startup" });
  const state = isLight(type) ? "handed-off" : undefined;
  const whyFull = [
    !canBeSmall(type) && "only a feature or a bugfix can be small",
    smallLines === 0 && "smallLines is 0",
    currentMode(ctx) === "strict" && "strict mode has no small requests",
  ].find((reason) => options.small && reason);
  const subject = await createRequest(ctx, session, {
    id,
    type,
    title,
    role: "prd",
    state,
    small: (options.small && !whyFull) || undefined,
    prd: options.prd,
    ...prepared,
  });
  const additions = await tellLinks(ctx, (link) => link.started?.(ctx, subject));
  await keepCopy(ctx.root, subject.request);
  const warnings = [
    ...(presence.warnings ?? []),
    ...(whyFull ? [`This is a full request, as ${whyFull}.`] : []),
    ...(others.length > 0 ? [`Other open work shares this tree: ${nameSome(others)}.`] : []),
    ...(findWorkTree(ctx.root) ? [] : [NO_GIT]),
  ];
  const data = {
    requestId: id,
    sessionId: session.id,
    rotation,
    step: await stepOf(ctx, subject),
  };
  return withAdditions({ data, warnings }, additions);
}
