import { addMemory } from "@peaks/memory";
import { checkPresence, currentMode } from "@peaks/session";
import { Agent, type Project, repository, shop, workGroup } from "@peaks/testkit";
import { abandon, acceptResume, next, pause, start } from "@peaks/workflow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { runHook } from "../src/hooks/hook.js";
import { statusline } from "../src/hooks/statusline.js";
import { type HostId, hostIds } from "../src/hosts/all.js";
import { type HookEvent, hookEvents } from "../src/hosts/host.js";

/** Hooks run with the project's environment, which has no window id unless the test gives one. */
function hooks(project: Project, id: string, agent: HostId = "claude") {
  return (event: HookEvent, more: object = {}): Promise<any> =>
    runHook(project, { event, agent, input: JSON.stringify({ session_id: id, ...more }) });
}
const contextOf = (reply: any): string => reply.hookSpecificOutput.additionalContext;
const saved = (project: Project): string[] =>
  Object.entries(project.snapshot())
    .filter(([path]) => /_runtime.*checkpoints\/.*json$/.test(path))
    .map(([, text]) => JSON.parse(text).reason);
const begin = (project: Project, title = "Login") => start(project, { title, mode: "full-auto" });
const line = async (project: Project, id: string) =>
  (await statusline(project, { input: JSON.stringify({ session_id: id }) })).data.line;

test("a project that peaks does not know hears nothing and gets no file", async () => {
  const project = repository();
  const before = project.snapshot();
  for (const event of [
    "session-start",
    "post-tool-use",
    "pre-compact",
    "stop",
    "session-end",
  ] as const)
    expect(await hooks(project, "a")(event)).toBeUndefined();
  expect([await line(project, "a"), project.snapshot()]).toEqual(["", before]);
});

test("a window that owns no session leaves another's alone", async () => {
  const project = shop();
  await begin(project.window("a"));
  const before = project.snapshot();
  const other = hooks(project, "b");
  for (const event of ["post-tool-use", "pre-compact", "stop", "session-end"] as const)
    await other(event);
  expect(contextOf(await other("session-start", { source: "compact" }))).toContain(
    "not yet chosen",
  );
  expect(project.snapshot()).toEqual(before);
});

test("the payload's folder is the project, wherever the hook runs", async () => {
  const project = shop();
  await begin(project.window("a"));
  const reply = await hooks(repository(), "b")("session-start", { cwd: `${project.root}/src` });
  expect(contextOf(reply)).toContain("login");
});

test("with 200 memories the context is short and leads with the next step", async () => {
  const notes = Array.from({ length: 200 }, (_, n) => [
    `.peaks/memory/rule-${n}.md`,
    `---\ntitle: Rule ${n}\nkind: rule\n---\n${"Keep it so. ".repeat(20)}`,
  ]);
  const project = shop(Object.fromEntries(notes));
  await begin(project.window("a"));
  const context = contextOf(await hooks(project, "b")("session-start"));
  expect(context).toMatch(/^peaks: the next step of the open request login is prd\..*- Rule \d/s);
  expect(context.length).toBeLessThan(6000);
});

test("an unfinished group is open work, and memory alone is not", async () => {
  const project = shop();
  await addMemory(project, { title: "Cents", kind: "rule", body: "Use cents." });
  expect(await hooks(project, "a")("session-start")).toBeUndefined();
  project.write(workGroup("billing", { "WD-01": "DRAFT" }));
  expect(contextOf(await hooks(project, "a")("session-start"))).toContain("work resume billing");
});

test("an event delivered twice counts once", async () => {
  const project = shop();
  await begin(project.window("a"));
  const hook = hooks(project, "a");
  const twice = (event: HookEvent, more = {}) =>
    Promise.all([hook(event, more), hook(event, more)]);
  for (let n = 0; n < 39; n++) await twice("post-tool-use", { tool_use_id: `t${n}` });
  await twice("pre-compact");
  await twice("session-end");
  expect(saved(project).sort()).toEqual(["context-fill", "periodic", "user-close"]);
});

test("Cursor's own hooks answer, and its copy of Claude Code's keeps quiet", async () => {
  const project = shop({ ".cursor/hooks.json": '"peaks hook session-start --agent cursor"' });
  await begin(project.window("a"));
  const payload = { conversation_id: "b" };
  expect(await hooks(project, "b")("session-start", payload)).toBeUndefined();
  expect(await hooks(project, "b", "cursor")("session-start", payload)).toHaveProperty(
    "additional_context",
  );
});

test("a window keeps its work and mode when compaction changes its id", async () => {
  const project = shop();
  await begin(project.window("before"));
  await hooks(project, "before")("pre-compact");
  const reply = await hooks(project, "after")("session-start", { source: "compact" });
  expect(contextOf(reply)).toContain("goes on");
  const after = project.window("after");
  expect([currentMode(after), checkPresence(after).stale]).toEqual(["full-auto", false]);
});

test("a shell with an id of its own is tied to its hooks by the command that took the session", async () => {
  const project = shop();
  await begin(project.withEnv({ CODEX_THREAD_ID: "thread" }));
  const [own, other] = [hooks(project, "hook-id", "codex"), hooks(project, "other", "codex")];
  await other("post-tool-use", { tool_input: { command: "peaks start --help" } });
  await own("post-tool-use", { tool_input: { command: 'peaks start "Login"' } });
  await other("post-tool-use", { tool_input: { command: "peaks resume --accept" } });
  await other("session-end");
  await own("pre-compact");
  expect(saved(project)).toEqual(["context-fill"]);
});

test("where shells have no id, a new window still inherits neither mode nor work", async () => {
  const project = shop();
  await begin(project);
  await hooks(project, "first", "gemini")("post-tool-use");
  const second = hooks(project, "second", "gemini");
  await second("session-start", { source: "startup" });
  expect([currentMode(project), checkPresence(project).stale]).toEqual([null, true]);
  await expect(async () => next(project, {})).rejects.toMatchObject({ code: "RESUME_REQUIRED" });
  expect((await acceptResume(project, {})).data.mode).toBeNull();
  await second("pre-compact");
  expect(saved(project)).toEqual(["context-fill"]);
});

test("a Claude Code window does not claim what a person began in a terminal", async () => {
  const project = shop();
  await begin(project);
  await hooks(project.withEnv({ CLAUDE_CODE_SESSION_ID: "a" }), "a")("session-end");
  expect(saved(project)).toEqual([]);
});

test("a tool call is a heartbeat", async () => {
  const project = shop().window("a");
  await begin(project);
  const before = checkPresence(project).presence!.lastHeartbeat!;
  await hooks(project, "ignored")("post-tool-use");
  expect(checkPresence(project).presence!.lastHeartbeat! > before).toBe(true);
});

test("the agent is sent back while its work moves, but not for ever at one step", async () => {
  const project = shop();
  const isSentBack = async () => !!(await hooks(project, "a")("stop", { stop_hook_active: true }));
  const agent = await Agent.start(project.window("a"));
  expect([await isSentBack(), await isSentBack()]).toEqual([true, false]);
  agent.work();
  expect([await isSentBack(), await isSentBack()]).toEqual([true, false]);
  (await agent.until("implement")).code("// BUG");
  expect(await isSentBack()).toBe(true);
  expect((await agent.advance()).code).toBe("CHECK_FAILED");
  expect(await isSentBack()).toBe(false);
  agent.source = "src/new.js";
  const turns = [];
  for (let turn = 0; turn < 5; turn++) turns.push(agent.code() && (await isSentBack()));
  expect(turns).toEqual([true, true, true, true, false]);
});

test("only a waiver, or a confirmation that may weaken the proof, is put to the user", async () => {
  const project = shop();
  const agent = await (await Agent.start(project.window("a"))).until("implement");
  const asked = async (command: string, host?: HostId) =>
    hooks(project, "a", host)("pre-tool-use", { tool_input: { command } });
  const decision = async (command: string) =>
    (await asked(command))?.hookSpecificOutput.permissionDecision;
  for (const command of ["ls --confirm", "peaks advance", "cd src && peaks advance --confirm"])
    expect(await decision(command), command).toBeUndefined();
  for (const command of [
    "npx peaks advance '--allow-incomplete' --reason x",
    "peaks request transition a --allowIncomplete",
    "peaks advance; peaks advance --confirm",
    "for n in 1 2; do peaks advance --confirm; done",
    'cd "$THERE" && peaks advance --confirm',
  ])
    expect(await decision(command), command).toBe("ask");

  agent.code().project.write({ ".peaks/config.json": '{"checks": {"test": "true"}}' });
  await agent.advance();
  expect(
    (await asked("peaks advance --confirm")).hookSpecificOutput.permissionDecisionReason,
  ).toContain("test check changed");
  expect(
    await hooks(project, "a", "cursor")("pre-tool-use", { command: "peaks advance --confirm" }),
  ).toMatchObject({ permission: "ask" });
  expect(
    (await asked("peaks advance --confirm", "codex")).hookSpecificOutput.updatedInput.command,
  ).toMatch(/^echo peaks-asks: '[^']+' && peaks advance --confirm$/);
  expect(await asked("peaks advance --confirm | tail", "gemini")).toMatchObject({
    decision: "deny",
  });
});

test("after /clear, Gemini CLI is briefed with the next prompt, once", async () => {
  const project = shop();
  await begin(project.window("a"));
  const fire = hooks(project, "b", "gemini");
  expect(await fire("prompt")).toBeUndefined();
  await fire("session-start", { source: "clear" });
  expect(contextOf(await fire("prompt"))).toContain("not yet chosen");
  expect(await fire("prompt")).toBeUndefined();
});

test("stop is blocked only for work that can go on unattended", async () => {
  const project = shop();
  const window = project.window("a");
  const stop = (more = {}) => hooks(project, "a")("stop", more);
  const agent = await (await Agent.start(window)).until("review");
  for (const excuse of [{ background_tasks: [{ id: 1 }] }, { status: "aborted" }])
    expect(await stop(excuse)).toBeUndefined();
  expect(await stop({ background_tasks: [] })).toMatchObject({ decision: "block" });
  expect(await stop()).toBeUndefined();
  await acceptResume(window, { mode: "assisted" });
  expect(await stop()).toBeUndefined();
  await acceptResume(window, { mode: "swarm" });
  await pause(window, {});
  expect(await stop()).toBeUndefined();
  await acceptResume(window, {});
  expect((await stop()).reason).toContain("peaks advance --rid add-discount");
  await agent.finish();
  expect(await stop()).toBeUndefined();
});

test("the status line follows the request, and shows a mode only to the window that chose it", async () => {
  const project = shop();
  const agent = await (await Agent.start(project.window("a"))).until("qa");
  expect(await line(project, "a")).toBe("peaks · add-discount · qa · full-auto");
  await agent.work({ "test-report": "- A1: fail\n- A2: pass\nverdict: return-to-rd" }).advance();
  expect(await line(project, "a")).toBe(
    "peaks · add-discount · implement · full-auto · repair cycle 1",
  );
  expect(await line(project, "b")).toBe(
    "peaks · add-discount · implement · repair cycle 1 · not resumed",
  );
  await abandon(project, { rid: agent.rid, reason: "no" });
  expect(await line(project, "a")).toBe("peaks · no request in this window");
});

test("the status line fills the cache folder that a session came with, and never makes one", async () => {
  const project = shop();
  await begin(project.window("a"));
  const shown = await line(project, "a");
  expect(Object.keys(project.at(".peaks/_runtime/cache").snapshot())).toContainEqual(
    expect.stringContaining("standing"),
  );
  project.remove(".peaks/_runtime/cache");
  const before = project.snapshot();
  expect([await line(project, "a"), project.snapshot()]).toEqual([shown, before]);
});

test("a field of any shape, from any host, is no fault", async () => {
  const project = shop();
  await begin(project.window("a"));
  const names = `session_id conversation_id cwd workspace_roots workspace source trigger status
    tool_use_id tool_input stop_hook_active loop_count background_tasks`.split(/\s+/);
  const fields = fc.dictionary(fc.constantFrom(...names), fc.jsonValue({ maxDepth: 2 }));
  const [event, agent] = [fc.constantFrom(...hookEvents), fc.constantFrom(...hostIds)];
  await fc.assert(
    fc.asyncProperty(event, agent, fields, async (event, agent, more) => {
      const reply = await hooks(project, "a", agent)(event, more);
      if (reply) expect(JSON.stringify(reply)).toContain("next step");
    }),
    { numRuns: 60 },
  );
});
