import { join } from "node:path";
import { type Project, workGroup, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";
import { trustCodexHooks } from "./codex-trust.js";
import { converse } from "./conversation.js";
import { drivers } from "./drivers.js";
import { begin, feature, shopFor, testFile } from "./shop.js";

const { claude, codex, gemini, opencode } = drivers;
const warnings = async (project: Project) => (await project.peaks("doctor")).warnings.join("\n");
const checkpoints = async (project: Project): Promise<string[]> =>
  (await project.ok("resume", "--list")).checkpoints.map(
    ({ reason }: { reason: string }) => reason,
  );

test("doctor knows whether Codex will run the hooks", async () => {
  const project = await shopFor(codex, {}, false);
  await project.ok("start", "Halve");
  expect(await warnings(project)).toContain("Trust peaks' hooks");
  expect((await converse(codex, project)).context).not.toContain("open request halve");
  await trustCodexHooks(project);
  expect(await warnings(project)).not.toContain("Trust");
  expect((await converse(codex, project)).context).toContain("open request halve");
});

test("a test that Codex's sandbox refuses a port is not excused, and the way out works", async () => {
  const serves =
    'await new Promise((done, fail) => require("net").createServer().on("error", fail).listen(0, "127.0.0.1", done).unref())';
  const project = await shopFor(codex, { "test/server.test.js": testFile("serves", serves) });
  expect(await warnings(project)).toContain("test/server.test.js may open a port");
  const chat = await converse(codex, project);
  await begin(chat, codex, project);
  project.write(feature);
  expect(await chat.call(codex.shell("peaks advance"))).toMatch(/CHECK_FAILED.*network_access/s);

  project.write({ ".codex/config.toml": "[sandbox_workspace_write]\nnetwork_access = true\n" });
  expect(await warnings(project)).not.toContain("port");
  const next = await converse(codex, project);
  expect(
    await next.call(codex.shell("peaks resume --accept --mode full-auto && peaks advance")),
  ).toContain("halve: review");
});

test("a worktree in Codex's sandbox is refused with what to do", async () => {
  const project = await shopFor(codex, workGroup("shop", { "WD-01": "SPECIFIED" }));
  const chat = await converse(codex, project);
  expect(await chat.call(codex.shell("peaks work start shop WD-01 --worktree"))).toMatch(
    /GIT_READ_ONLY.*outside\s+the\s+sandbox/s,
  );
});

test("Gemini CLI's announcements of a compaction bring no briefing and no checkpoint", async () => {
  const project = await shopFor(gemini);
  project.edit(".gemini/settings.json", '"matcher": "manual",', "");
  const chat = await converse(gemini, project);
  await begin(chat, gemini, project);
  expect(chat.context).not.toContain("the next step of");
  expect(await checkpoints(project)).not.toContain("context-fill");
});

test("Gemini CLI's allowances reach no other file and no other command", async () => {
  const project = await shopFor(gemini);
  const chat = await converse(gemini, project);
  await chat.call(gemini.write(`${project.root}/.peaks/_runtime/../../notes.md`, "x"));
  await chat.call(gemini.shell("peaks uninstall"));
  expect([project.has("notes.md"), project.has("GEMINI.md")]).toEqual([false, true]);
});

test("Claude Code's failed calls count towards a checkpoint", async () => {
  const project = await shopFor(claude);
  const chat = await converse(claude, project);
  await begin(chat, claude, project);
  for (let calls = 0; calls < 20; calls++)
    await chat.call(claude.shell(`peaks next --rid none-${calls}`));
  expect(await checkpoints(project)).toContain("periodic");
});

test("Claude Code's plugin and the installed hooks together brief once", async () => {
  const project = await shopFor(claude);
  await project.ok("start", "Halve");
  const chat = await converse(claude, project, "--plugin-dir", join(workspaceRoot));
  expect(chat.output().match(/"subtype":"hook_started"/g)).toHaveLength(2);
  expect(chat.context.match(/open request halve/g)).toHaveLength(1);
});

test.each([
  [claude, ["Skill", { skill: "peaks-solo" }]],
  [gemini, ["activate_skill", { name: "peaks-solo" }]],
  [opencode, ["skill", { name: "peaks-solo" }]],
] as const)("a skill loads with no prompt in host %#", async (driver, [name, input]) => {
  const chat = await converse(driver, await shopFor(driver));
  expect(await chat.call([name, input])).toContain("You bring the judgement");
});
