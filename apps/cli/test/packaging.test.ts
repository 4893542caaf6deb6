import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { folder, keepRunning, type Project, run, shop, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";
import root from "../../../package.json" with { type: "json" };

/** The user's own environment, which knows the registry, without what `npm test` added to it. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(config|package|lifecycle|execpath|command)/.test(name),
  ),
);

async function sh(line: string, cwd: string): Promise<string> {
  const { status, stdout, stderr } = await run("sh", ["-c", line], { cwd, env });
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

async function expectWorkingInstall(prefix: Project): Promise<void> {
  const project = shop().withEnv({ HOME: folder().root });
  const peaks = async (...args: string[]) => {
    const { stdout } = await run(join(prefix.root, "bin/peaks"), [...args, "--json"], {
      cwd: project.root,
      env: project.env,
    });
    return JSON.parse(stdout);
  };
  expect((await peaks("start", "Installed")).ok).toBe(true);
  expect((await peaks("resume")).data).toMatchObject({ kind: "in-flight", requestId: "installed" });
  expect((await peaks("--help")).data.text).toContain("peaks resume");
  const board = keepRunning(project, ["board", "--port", "0"], join(prefix.root, "bin/peaks"));
  const { url } = (await board.next()).data;
  for (const asset of ["", "main.js", "main.css", "layout-worker.js", "api/overview"])
    expect((await fetch(url + asset)).status, asset).toBe(200);
  expect((await peaks("install", "--agent", "claude")).ok).toBe(true);
  expect(project.read(".claude/skills/peaks-solo/SKILL.md")).toContain("name: peaks-solo");
  expect(project.has(".claude/skills/peaks-solo/references/runbook.md")).toBe(true);
  expect((await peaks("skill", "doctor")).ok).toBe(true);
}

test("the CLI works from its tarball, offline", async () => {
  const prefix = folder();
  await sh(`npm pack --pack-destination "${prefix.root}"`, join(workspaceRoot, "apps/cli"));
  await sh("npm install --global --offline --prefix . ./*.tgz", prefix.root);
  await expectWorkingInstall(prefix);
});

test("the CLI works when installed from a git URL", async () => {
  const [source, prefix] = [folder(), folder()];
  const files = (
    await sh("git ls-files -z --cached --others --exclude-standard", workspaceRoot)
  ).split("\0");
  for (const file of files.filter((each) => each && existsSync(join(workspaceRoot, each)))) {
    cpSync(join(workspaceRoot, file), join(source.root, file));
  }
  source.git("init");
  source.commit();
  await sh(
    `npm install --global --prefix "${prefix.root}" "git+file://${source.root}"`,
    prefix.root,
  );
  await expectWorkingInstall(prefix);
}, 600_000);

test("a script imports detectResume from the packed libraries, with types", async () => {
  const project = shop();
  await project.ok("start", "Packed");
  const consumer = folder({
    "package.json": '{"type": "module"}',
    "use.ts": `import { detectResume } from "@peaks/resume";
      const found = await detectResume({ project: ${JSON.stringify(project.root)} });
      // @ts-expect-error: the kind is a union of names, so this is caught.
      if (found.kind === "finished") throw new Error();
      console.log(found.kind, found.requestId);`,
  });
  const pack = `npx --yes --prefer-offline ${root.packageManager} --filter-prod "@peaks/resume..." pack`;
  await sh(`${pack} --pack-destination "${consumer.root}"`, workspaceRoot);
  expect(readdirSync(consumer.root)).toContainEqual(expect.stringMatching(/^peaks-resume-/));
  await sh(
    `npm install --prefer-offline --no-audit ./*.tgz @types/node@${root.devDependencies["@types/node"]}`,
    consumer.root,
  );
  await sh(
    `"${workspaceRoot}/node_modules/.bin/tsc" --strict --module nodenext --target es2023 use.ts`,
    consumer.root,
  );
  expect(await sh("node use.js", consumer.root)).toBe("in-flight packed\n");
}, 600_000);

test("the demo takes a feature past a refusal and a new window to done", async () => {
  const script = `import("./scripts/demo.mjs").then(({ demo }) => demo())`;
  expect(await sh(`node -e '${script}'`, workspaceRoot)).toMatch(
    /EVIDENCE_STALE.*Paused.*done \(passed\)/s,
  );
});
