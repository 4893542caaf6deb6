import { folder, type Project, repository } from "@peaks/testkit";
import { expect, test } from "vitest";

const manifest = (dependencies: object) =>
  JSON.stringify({
    scripts: { test: "node -e 0" },
    dependencies: { react: "18", ...dependencies },
  });
const antd = { antd: "^4.24.0" };
const pages = Array.from({ length: 20 }, (_, index) => [`src/Page${index}.jsx`, ""]);
const shop = { "package.json": manifest(antd), ...Object.fromEntries(pages) };

const implemented = ["request", "transition", "x", "--role", "rd", "--state", "implemented"];

/** Starts a request that needs no PRD or plan before its code. */
const start = (project: Project, type = "chore") =>
  project.ok("start", "x", "--type", type, "--mode", "full-auto");

test("every scan and preview answers in text and JSON, and writes nothing", async () => {
  const project = repository({ ...shop, "api/pyproject.toml": "[broken" });
  const before = project.snapshot();
  for (const [command, says] of Object.entries({
    "scan archetype": "legacy-frontend",
    "scan libraries": "antd 4: ",
    "scan project": "antd 4",
    "scan existing-system": "PascalCase",
    "standards init": "Would create CLAUDE.md",
    "standards update --dry-run": "+ - Take components from antd 4",
  })) {
    const { ok, warnings } = await project.peaks(...command.split(" "));
    expect([ok, warnings]).toEqual([true, [expect.stringContaining("api/pyproject.toml:1")]]);
    expect((await project.cli(command.split(" "))).stdout).toContain(says);
  }
  expect(project.snapshot()).toEqual(before);
});

test("scan project --apply writes both documents, once a session", async () => {
  const project = repository(shop);
  const { data } = await project.follow((await project.peaks("scan", "project")).nextActions[0]);
  expect(data.writtenFiles).toEqual([
    data.path,
    expect.stringMatching(/system\/existing-system\.md$/),
  ]);
  expect(
    project
      .read(data.path)
      .match(/(?<=^## ).*/gm)
      ?.join(),
  ).toBe("Archetype,Project mode,Projects,Component library,Library versions");

  const own = "## archetype\nmine\n## Project Mode\n";
  project.write({ [data.path]: own });
  expect(await project.ok("scan", "project", "--apply")).toMatchObject({
    reused: true,
    writtenFiles: [],
  });
  expect((await start(project)).projectScan).toBe(data.path);
  expect(project.read(data.path)).toBe(own);

  project.write({ [data.path]: "half a thought\n" });
  await project.ok("scan", "project", "--apply");
  expect(project.read(data.path)).toMatch(/## Archetype[\s\S]*half a thought/);
});

test("start writes the scan, and the existing system unless the project is new", async () => {
  for (const [files, hasSystem] of [
    [shop, true],
    [{ "package.json": "{}" }, false],
  ] as const) {
    const project = repository(files);
    const { projectScan, sessionId } = await start(project);
    expect(project.read(projectScan)).toContain("## Project mode");
    expect(project.has(`.peaks/_runtime/${sessionId}/system/existing-system.md`)).toBe(hasSystem);
  }
});

test("start's scan sees what is not committed", async () => {
  const project = repository({ ...shop, "old/server/package.json": manifest({ express: "4" }) });
  project.write({ "new/deep/package.json": manifest({ vant: "4" }), "new/deep/App.jsx": "" });
  project.remove("old");
  const scan = project.read((await start(project)).projectScan);
  expect(scan).toContain("`new/deep`: front end");
  expect(scan).not.toContain("old/server");
});

test("a second component library is refused until it is taken out or waived", async () => {
  const project = repository(shop);
  await start(project);
  project.write({ "package.json": manifest({ ...antd, "@mui/material": "5" }) }).commit();
  expect(await project.peaks(...implemented)).toMatchObject({
    code: "STACK_CONFLICT",
    data: {
      problems: [{ path: "package.json", message: expect.stringContaining("MUI beside antd") }],
    },
  });
  await project.ok(...implemented, "--allow-incomplete", "--reason", "moving to MUI");

  project.edit("package.json", '"react"', '"tailwindcss":"3","react"');
  expect((await project.peaks("advance")).code).toBe("STACK_CONFLICT");
  project.edit("package.json", '"tailwindcss":"3",', "");
  expect((await project.ok("advance")).step.outcome).toBe("bypassed");
});

test("a manifest that was uncommitted at the start is judged from how it stood then", async () => {
  const mixed = { ...antd, vant: "4" };
  const project = folder({ "package.json": manifest(mixed) });
  project.git("init", "--quiet");
  await start(project);
  project.write({ "package.json": manifest({ ...mixed, tailwindcss: "3" }) });
  expect((await project.peaks("advance")).data.problems).toMatchObject([
    { code: "STACK_CONFLICT" },
  ]);
  project.write({ "package.json": manifest({ ...mixed, dayjs: "1" }) });
  expect((await project.ok("advance")).step.outcome).toBe("passed");
});

test("the copy of an uncommitted manifest lasts as long as a request is open", async () => {
  const project = repository(shop).write({ "package.json": manifest({ ...antd, dayjs: "1" }) });
  const copiesAfterTidying = async () => {
    await project.ok("workspace", "reconcile", "--apply");
    return Object.keys(project.snapshot()).filter((path) => path.includes("_runtime/code/objects"));
  };
  await start(project);
  expect(await copiesAfterTidying()).not.toEqual([]);
  await project.write({ "README.md": "# Tidy\n" }).ok("advance");
  expect(await copiesAfterTidying()).toEqual([]);
});
