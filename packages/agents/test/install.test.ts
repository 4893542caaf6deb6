import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type Files, folder, Project, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";
import { type HostId, hostIds } from "../src/hosts/all.js";
import { install, uninstall } from "../src/install.js";

const source = join(workspaceRoot, "skills");
const SOLO = ".claude/skills/peaks-solo/SKILL.md";

function scratch(files: Files = {}): Project {
  return folder(files).withEnv({ HOME: folder().root });
}

test("hosts are found by their files, and uninstalling leaves the project as it was", async () => {
  const project = scratch({ "CLAUDE.md": "", ".gemini/settings.json": "{ }", ".cursorrules": "" });
  const before = project.snapshot();
  const preview = await install(project, { source, dryRun: true });
  expect(project.snapshot()).toEqual(before);
  const { data } = await install(project, { source });
  expect(data).toEqual({ ...preview.data, dryRun: false, agents: ["claude", "cursor", "gemini"] });
  expect(JSON.parse(project.read(".gemini/settings.json")).hooks.AfterTool).toEqual([
    {
      hooks: [
        { type: "command", command: "peaks hook post-tool-use --agent gemini", timeout: 30_000 },
      ],
    },
  ]);
  expect(JSON.parse(project.read(".cursor/hooks.json")).version).toBe(1);
  expect((await install(project, { source })).data.changes).toEqual([]);
  await uninstall(project, { source });
  expect(project.snapshot()).toEqual(before);
});

const everyHost: HostId[] = [...hostIds];

test.each<Files>([
  {},
  { ".claude/rules/peaks.md": "Mine\n", ".opencode/plugins/peaks.js": "// mine\n" },
  {
    "AGENTS.md": "",
    "GEMINI.md": "# Mine",
    ".geminiignore": "dist\r\n",
    ".gemini/settings.json": '{"policyPaths": [ ]}',
  },
  {
    "AGENTS.md": "\uFEFF# Mine\r\n\r\n",
    ".claude/settings.local.json":
      '{\n  // mine\n  "permissions": { "allow": ["Bash(peaks next *)"] }\n}',
    ".claude/settings.json": '{"permissions": {}}',
    ".gemini/settings.json": '{"policyPaths": ["~/.gemini/policies"]}',
  },
])("all that --allow and the hosts need is taken back byte for byte: %#", async (files) => {
  for (const global of [false, true]) {
    const place = folder(files);
    const project = global
      ? folder().withEnv({ HOME: place.root })
      : place.withEnv({ HOME: folder().root });
    const [before, options] = [place.snapshot(), { source, agent: everyHost, global }];
    await install(project, options);
    expect(JSON.stringify(place.snapshot())).not.toMatch(/peaks advance \*|decision = ..allow/);
    await install(project, { ...options, allow: true });
    expect(JSON.stringify(place.snapshot())).toContain("Bash(peaks advance *)");
    const { changes, todo } = (await install(project, options)).data;
    expect([changes, todo?.join()]).toEqual([[], expect.not.stringContaining("--allow")]);
    await uninstall(project, { source, global });
    expect(place.snapshot()).toEqual(before);
  }
});

test("text that the user writes around peaks' block stays", async () => {
  const project = scratch({ "AGENTS.md": "Before" });
  await install(project, { source, agent: ["codex"] });
  project.write({ "AGENTS.md": `${project.read("AGENTS.md")}After\n` });
  await uninstall(project, { source });
  expect(project.read("AGENTS.md")).toBe("Before\nAfter\n");
});

test("installing again lowers a timeout that Codex warns of, and says what is left to do", async () => {
  const hook = { type: "command", command: "peaks hook session-end --agent codex", timeout: 30 };
  const project = scratch({
    ".codex/hooks.json": JSON.stringify({ hooks: { SessionEnd: [{ hooks: [hook] }] } }),
  });
  expect((await install(project, { source })).data.todo?.join()).toMatch(
    /Trust this project.*\/hooks/,
  );
  expect(JSON.parse(project.read(".codex/hooks.json")).hooks.SessionEnd).toEqual([
    { hooks: [{ ...hook, timeout: 3 }] },
  ]);
});

test("with no host, or no hooks wanted, only skills are copied", async () => {
  const project = scratch();
  await install(project, { source });
  await install(project, { source, agent: ["claude"], noHooks: true });
  const paths = Object.keys(project.snapshot());
  expect(paths).toEqual(expect.arrayContaining([SOLO, ".agents/skills/peaks-qa/SKILL.md"]));
  expect(paths.filter((path) => !/^\.(agents|claude)(\/skills|$)/.test(path))).toEqual([]);
});

test("a global install touches the home folder alone", async () => {
  const project = scratch();
  const home = new Project(project.env.HOME!);
  const { data } = await install(project, { source, agent: ["codex"], global: true });
  expect(data.changes).toContainEqual({ path: "~/.codex/hooks.json", action: "create" });
  expect([project.snapshot(), home.has(".agents/skills/peaks-solo/SKILL.md")]).toEqual([{}, true]);
  await uninstall(project, { source, global: true });
  expect(home.snapshot()).toEqual({});
});

test("one truncated settings file stops the whole install", async () => {
  const project = scratch({ "CLAUDE.md": "", ".gemini/settings.json": '{\n  "hooks": {' });
  const before = project.snapshot();
  await expect(install(project, { source })).rejects.toThrow(".gemini/settings.json:2 is damaged");
  expect(project.snapshot()).toEqual(before);
});

test("an old copy is replaced and an edited one is kept, on upgrade and on uninstall", async () => {
  const old = folder({
    "peaks-solo/SKILL.md": "old\n",
    "peaks-solo/references/gone.md": "old\n",
    "peaks-qa/SKILL.md": "old\n",
  });
  const project = scratch({ ".claude/skills/mine/SKILL.md": "mine" });
  await install(project, { source: old.root });
  project.write({ [SOLO]: "old\r\n", ".claude/skills/peaks-qa/SKILL.md": "edited" });
  expect((await install(project, { source })).warnings).toContain(
    ".claude/skills/peaks-qa was edited, so it stays as it is.",
  );
  expect(project.read(SOLO)).toContain("name: peaks-solo");
  expect(project.has(".claude/skills/peaks-solo/references/gone.md")).toBe(false);
  await uninstall(project, { source });
  expect(
    Object.keys(project.snapshot())
      .filter((path) => path.endsWith(".md"))
      .sort(),
  ).toEqual([".claude/skills/mine/SKILL.md", ".claude/skills/peaks-qa/SKILL.md"]);
});

test("shared skills stay until their last host goes", async () => {
  const project = scratch();
  await install(project, { source, agent: ["codex", "gemini"] });
  await uninstall(project, { source, agent: ["codex"] });
  expect([project.has(".codex"), project.has(".agents/skills/peaks-rd")]).toEqual([false, true]);
  await uninstall(project, { source, agent: ["gemini"] });
  expect(project.snapshot()).toEqual({});
});

test("a linked skills folder works inside the project and is refused outside it", async () => {
  const [project, outside] = [scratch({ ".agents/skills/mine/SKILL.md": "" }), folder()];
  mkdirSync(join(project.root, ".claude"));
  symlinkSync("../.agents/skills", join(project.root, ".claude/skills"));
  const before = project.snapshot();
  await install(project, { source, agent: ["claude", "codex"] });
  await uninstall(project, { source });
  expect(project.snapshot()).toEqual(before);
  symlinkSync(outside.root, join(project.root, ".gemini"));
  await expect(install(project, { source })).rejects.toMatchObject({ code: "OUTSIDE_PROJECT" });
  expect([outside.snapshot(), project.has(SOLO)]).toEqual([{}, false]);
});

test("the plugin has the hooks that install writes", async () => {
  const [project, repo] = [scratch(), new Project(workspaceRoot)];
  await install(project, { source, agent: ["claude"] });
  const { hooks } = JSON.parse(project.read(".claude/settings.json"));
  expect(JSON.parse(repo.read("hooks/hooks.json"))).toEqual({ hooks });
  const { name, version } = JSON.parse(repo.read(".claude-plugin/plugin.json"));
  // Claude Code updates a plugin only when its version changes.
  expect(version).toBe(JSON.parse(repo.read("apps/cli/package.json")).version);
  expect(JSON.parse(repo.read(".claude-plugin/marketplace.json")).plugins).toMatchObject([
    { name, source: "./" },
  ]);
});

test("a status line that the user has in another file is not hidden", async () => {
  const mine = JSON.stringify({ statusLine: { type: "command", command: "mine" } });
  const atHome = folder().withEnv({ HOME: folder({ ".claude/settings.json": mine }).root });
  for (const project of [atHome, scratch({ ".claude/settings.local.json": mine })]) {
    await install(project, { source, agent: ["claude"] });
    expect(Object.keys(JSON.parse(project.read(".claude/settings.json")))).toEqual(["hooks"]);
  }
});

test("uninstalling lists what it leaves", async () => {
  const project = scratch({ ".peaks/config.json": "{}", "CLAUDE.md": "<!-- peaks-standards -->" });
  await install(project, { source, agent: ["claude", "cursor"] });
  await install(project, { source, agent: ["claude"], global: true });
  const { left } = (await uninstall(project, { source, agent: ["claude"] })).data;
  expect(left?.map(({ path }) => path)).toEqual([
    ".peaks",
    "CLAUDE.md",
    ".cursor/hooks.json",
    "~/.claude/settings.json",
  ]);
});
