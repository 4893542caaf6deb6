import { Agent, folder, type Project, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

const nested = (text: unknown) => ({
  hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text },
});
const claudeStyle = {
  events: ["SessionStart", "PostToolUse", "PreCompact", "Stop", "SessionEnd"],
  identify: (id: string, cwd: string): object => ({ session_id: id, cwd, transcript_path: null }),
  context: nested as (text: unknown) => object,
  goOn: (reason: unknown): object => ({ decision: "block", reason }),
  again: { stop_hook_active: true } as object,
};

/** Each host as its documentation has it, written apart from the product's own table. */
const hosts = [
  {
    ...claudeStyle,
    agent: "claude",
    file: ".claude/settings.json",
    shell: "CLAUDE_CODE_SESSION_ID",
  },
  { ...claudeStyle, agent: "codex", file: ".codex/hooks.json", shell: "CODEX_THREAD_ID" },
  {
    ...{ agent: "cursor", file: ".cursor/hooks.json", shell: "NO_ID", again: { loop_count: 1 } },
    events: ["sessionStart", "postToolUse", "preCompact", "stop", "sessionEnd"],
    identify: (id: string, root: string) => ({ conversation_id: id, workspace_roots: [root] }),
    context: (text: unknown) => ({ additional_context: text }),
    goOn: (reason: unknown) => ({ followup_message: reason }),
  },
  {
    ...{ ...claudeStyle, agent: "gemini", file: ".gemini/settings.json", shell: "NO_ID" },
    events: ["SessionStart", "AfterTool", "PreCompress", "AfterAgent", "SessionEnd"],
    goOn: (reason: unknown) => ({ decision: "deny", reason }),
  },
];

function reasons(project: Project): string[] {
  return Object.entries(project.snapshot())
    .filter(([path]) => /_runtime.*checkpoints\/.*json$/.test(path))
    .sort()
    .map(([, text]) => JSON.parse(text).reason)
    .filter((reason) => reason !== "artifact-written");
}

test.each(hosts)("a working day in $agent, through the installed commands", async (host) => {
  const project = shop().withEnv({ HOME: folder().root });
  await project.ok("install", "--agent", host.agent);
  const { hooks } = JSON.parse(project.read(host.file));
  const [start, tool, compact, stop, end] = host.events as [string, string, string, string, string];
  const fire = async (id: string, event: string, more: object = {}) => {
    const { command } = hooks[event][0].hooks?.[0] ?? hooks[event][0];
    const payload = { ...host.identify(id, project.root), hook_event_name: event, ...more };
    const { status, stdout, stderr } = await project.cli(
      command.split(" ").slice(1),
      JSON.stringify(payload),
    );
    expect([status, stderr]).toEqual([0, ""]);
    return stdout ? JSON.parse(stdout) : undefined;
  };
  const shell = (id: string) => project.withEnv({ [host.shell]: id });
  const call = (n: number) =>
    fire("monday", tool, host.agent === "gemini" ? {} : { tool_use_id: `t${n}` });

  expect(await fire("monday", start, { source: "startup" })).toBeUndefined();
  const agent = await (await Agent.start(shell("monday"))).until("review");
  for (let batch = 0; batch < 45; batch += 9) {
    const replies = await Promise.all(Array.from({ length: 9 }, (_, n) => call(batch + n)));
    expect(replies.filter(Boolean)).toEqual([]);
  }
  expect(reasons(project)).toEqual(["periodic", "periodic"]);

  expect(await fire("monday", compact, { trigger: "auto" })).toBeUndefined();
  if (host.agent === "gemini") {
    expect([await call(44), reasons(project).length]).toEqual([undefined, 2]);
    await fire("monday", compact, { trigger: "manual" });
  }
  const goesOn = expect.stringMatching(/^peaks: the next step of add-discount is review.*goes on/s);
  if (host.agent === "gemini") {
    expect((await call(45)).hookSpecificOutput).toEqual({
      hookEventName: tool,
      additionalContext: goesOn,
    });
    expect(await call(46)).toBeUndefined();
  } else if (host.agent !== "cursor") {
    expect(await fire("monday", start, { source: "compact" })).toEqual(host.context(goesOn));
  }

  expect(await fire("monday", stop)).toEqual(
    host.goOn(expect.stringContaining(agent.step.command)),
  );
  expect(await fire("monday", stop, host.again)).toBeUndefined();
  expect(await fire("monday", end, { reason: "other" })).toBeUndefined();
  expect(reasons(project)).toEqual(["periodic", "periodic", "context-fill", "user-close"]);
  const { sessionRoot } = await shell("monday").ok("session", "info");
  expect(JSON.parse(project.read(`${sessionRoot}/session.json`))).not.toHaveProperty("lastHook");

  const offer = expect.stringMatching(/is review\.\n.*not yet chosen.*peaks resume --accept/s);
  expect(await fire("tuesday", start, { source: "startup" })).toEqual(host.context(offer));
  expect(await fire("tuesday", stop)).toBeUndefined();
  expect(await shell("tuesday").ok("resume", "--accept")).toMatchObject({
    mode: null,
    step: { id: "review" },
  });
  expect((await project.peaks("doctor")).ok).toBe(true);
});

test.each([
  ["stop", "{ cut off"],
  ["stop --json", "null"],
  ["no-such-event", "{}"],
  ["", "{}"],
  ["stop --agent nobody", "{}"],
  ["stop --no-such-flag", "{}"],
  ["stop --project /no/such/folder", "{}"],
])("hook %s with %s lets the agent go on, and says why on stderr", async (words, input) => {
  const result = await shop().cli(["hook", ...words.split(" ").filter(Boolean)], input);
  expect(result).toEqual({ status: 0, stdout: "", stderr: expect.stringMatching(/^peaks: ./) });
});

test("a flag before the word hook changes nothing", async () => {
  const result = await shop().cli(["--project", ".", "hook", "no-such-event"], "{}");
  expect(result).toMatchObject({ status: 0, stdout: "" });
});

test("the status line is one line, with or without input", async () => {
  const project = shop().window("a");
  await Agent.start(project);
  for (const input of ["", '{"session_id": "a", "context_window": {"used_percentage": null}}', "{"])
    expect((await project.cli(["statusline"], input)).stdout).toBe(
      "peaks · add-discount · prd · full-auto\n",
    );
});
