import { chmodSync, mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import {
  type Files,
  folder,
  type Project,
  repository,
  run,
  shop,
  unprivileged,
  workspaceRoot,
} from "@peaks/testkit";
import { expect, test } from "vitest";
import { doctor } from "../src/doctor/doctor.js";
import { install } from "../src/install.js";

const source = join(workspaceRoot, "skills");
const S = ".peaks/_runtime/s";
const homed = (project: Project): Project => project.withEnv({ HOME: folder().root });

async function failed(project: Project, nodeVersion?: string): Promise<string[]> {
  const { data, failure } = await doctor(homed(project), { source, nodeVersion });
  const ids = data.checks.filter(({ ok }) => !ok).map(({ id }) => id);
  expect(failure !== undefined).toBe(ids.length > 0);
  return ids;
}

test("what is not set up yet only warns, and nothing is written", async () => {
  const project = homed(folder());
  const { data, failure } = await doctor(project, { source });
  const warned = data.checks.filter(({ warning }) => warning).map(({ id }) => id);
  expect(warned).toEqual(["git", "checks", "binding", "hooks", "skills"]);
  expect([failure, project.snapshot()]).toEqual([undefined, {}]);
});

test.each<[Files, Files, string[]]>([
  [{}, {}, []],
  [{ "CLAUDE.md": "" }, { ".codex/a": "" }, ["peaks install"]],
  [{}, { ".codex/a": "" }, ["peaks install --agent codex"]],
])("with %j here and %j at home, it advises %j", async (here, home, advice) => {
  const project = folder(here).withEnv({ HOME: folder(home).root });
  const { nextActions = [] } = await doctor(project, { source });
  expect(nextActions.map(String).filter((each) => each.includes("install"))).toEqual(advice);
});

const deadServer = {
  terminalId: "t",
  port: 1,
  browser: "x",
  userDataDir: "",
  startedAt: "",
  pid: 1,
};

test.each<[string, Files]>([
  ["config checks", { ".peaks/config.json": "{" }],
  ["checks", { ".peaks/config.json": '{"checks": {"test": "CI=1 no-such-program -x"}}' }],
  ["binding", { ".peaks/_runtime/session.json": "{" }],
  ["binding", { ".peaks/_runtime/session.json": '{"sessionId": "gone"}' }],
  ["files", { [`${S}/session.json`]: "[" }],
  ["files", { [`${S}/rd/requests/a.md`]: "- state: finsihed" }],
  ["files", { [`${S}/checkpoints/2027.json`]: "" }],
  ["files", { ".peaks/_runtime/active-skill.json": "" }],
  ["files", { ".gse/status.yaml": "a: [" }],
  ["files", { ".work/g/WD-01.md": "---\nid: WD-01\nartifact_deps: [{\n---\n" }],
  ["layout", { ".peaks/old/rd/notes.md": "" }],
  ["hooks", { ".claude/settings.json": '{"hooks": ' }],
  ["hooks", { ".cursor/hooks.json": '{"hooks": {"stop": [{"command": "peaks hook stop"}]}}' }],
  ["skills", { ".agents/skills/peaks-solo/SKILL.md": "" }],
  ["playwright", { ".peaks/_runtime/playwright-sessions/t.json": JSON.stringify(deadServer) }],
])("%s fails on %j", async (ids, files) => {
  expect(await failed(folder(files))).toEqual(ids.split(" "));
});

test("an old Node and a missing git fail", async () => {
  expect(await failed(repository(), "20.9.0")).toEqual(["node"]);
  expect(await failed(repository().withEnv({ PATH: "" }), "22.0.0")).toEqual(["git"]);
});

function withDeadLock(minutes = 1): Project {
  const killed = new Date(Date.now() - minutes * 60_000);
  const project = homed(shop()).write({ [`${S}/.peaks-abc.tmp`]: "" });
  mkdirSync(join(project.root, `${S}/session.json.lock`));
  for (const name of [".peaks-abc.tmp", "session.json.lock"])
    utimesSync(join(project.root, S, name), killed, killed);
  return project;
}

test("what a killed process has just left is named, and is no failure", async () => {
  const project = withDeadLock();
  const { warnings, failure, data } = await doctor(project);
  expect(warnings).toContainEqual(expect.stringMatching(/abc\.tmp.*session\.json\.lock/));
  expect(failure).toBeUndefined();
  await project.follow(data.checks.find(({ id }) => id === "locks")?.fix);
  expect((await doctor(project)).warnings).not.toContainEqual(expect.stringContaining("killed"));
});

test("a dead lock that lingers fails", async () => {
  expect(await failed(withDeadLock(60))).toEqual(["locks"]);
});

test.skipIf(process.platform === "win32")("a dead lock that cannot be cleared fails", async () => {
  const project = withDeadLock();
  const args = [...unprivileged(project), "doctor"];
  chmodSync(join(project.root, S), 0o555);
  const { stdout } = await run(process.execPath, args, { cwd: project.root, env: project.env });
  chmodSync(join(project.root, S), 0o755);
  expect(stdout).toContain("These checks failed: locks.");
  expect(stdout).toContain("session.json.lock is stuck");
});

test("in text, a warning stands once, beside its check", async () => {
  const { stdout } = await homed(shop()).cli(["doctor"]);
  expect(stdout.match(/^.*No hooks.*?\./gm)).toEqual(["warn  hooks       No hooks are installed."]);
});

test("each printed fix mends its failure", async () => {
  const project = homed(
    shop({ ".peaks/old/rd/notes.md": "x", ".peaks/_runtime/session.json": "{" }),
  );
  await install(project, { source, agent: ["claude"] });
  project
    .edit(".claude/settings.json", "peaks hook stop", "say done")
    .remove(".claude/skills/peaks-qa");
  expect(await failed(project)).toEqual(["binding", "layout", "hooks", "skills"]);
  for (const fix of (await doctor(project, { source })).nextActions!) await project.follow(fix);
  expect(await failed(project)).toEqual([]);
});

test("a memory note with broken frontmatter is named", async () => {
  const project = homed(folder({ ".peaks/memory/money.md": "---\ntitle: [a: {\n---\nCents.\n" }));
  expect((await doctor(project)).warnings).toContainEqual(expect.stringContaining("money.md"));
});

test("what a host needs besides the installed files is named, until it is there", async () => {
  const home = folder();
  const project = shop({
    ".claude/settings.local.json": '{"enabledPlugins": {"peaks@peaks": true}}',
  }).withEnv({ HOME: home.root });
  const said = async () =>
    (await doctor(project, { source })).data.checks.find(({ id }) => id === "hosts")?.message;
  await install(project, { source, agent: ["claude"] });
  await install(project, { source, agent: ["gemini"], global: true });
  expect(await said()).toMatch(/twice, from .* the peaks plugin.*\.geminiignore/s);

  project.remove(".claude/settings.local.json");
  await install(project, { source, agent: ["gemini"] });
  expect(await said()).toMatch(/^Trust this folder.*\n.*Gemini CLI has the hooks twice[^\n]*$/);
  home.remove(".gemini");
  home.write({ ".gemini/trustedFolders.json": JSON.stringify({ [project.root]: "TRUST_FOLDER" }) });
  expect(await said()).toBe("No host needs anything more");
});
