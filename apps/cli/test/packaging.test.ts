import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { folder, keepRunning, type Project, run, shop, workspaceRoot } from "@peaks/testkit";
import validateName from "validate-npm-package-name";
import { expect, onTestFinished, test } from "vitest";
import root from "../../../package.json" with { type: "json" };
import cli from "../package.json" with { type: "json" };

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

/** A repository with this one's files, in which nothing is installed or built. */
async function freshClone(): Promise<Project> {
  const clone = folder();
  const listed = await sh("git ls-files -z --cached --others --exclude-standard", workspaceRoot);
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(workspaceRoot, file)))
      cpSync(join(workspaceRoot, file), join(clone.root, file));
  }
  clone.git("init");
  clone.commit();
  return clone;
}

/** Runs `npm update --global` against a registry in which a stranger has every name that can be had. */
async function updateAmongStrangers(prefix: Project) {
  const registry = createServer(({ url = "" }, reply) => {
    const name = decodeURIComponent(url.slice(1));
    reply.statusCode = validateName(name).validForNewPackages ? 200 : 404;
    const versions = { "9.0.0": { name, version: "9.0.0", dist: { tarball: `${origin}/a.tgz` } } };
    reply.end(JSON.stringify({ name, "dist-tags": { latest: "9.0.0" }, versions }));
  });
  onTestFinished(() => void registry.close());
  await once(registry.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  const line = `npm update --global --dry-run --no-audit --prefix . --registry ${origin}`;
  return run("sh", ["-c", line], { cwd: prefix.root, env });
}

test("the CLI works from its tarball and from a linked clone, and no update replaces it", async () => {
  const [clone, packed, linked] = [await freshClone(), folder(), folder()];
  clone.write({ "apps/cli/dist/peaks.cjs": "throw new Error('an old build');" });
  await sh(`npm pack --pack-destination "${packed.root}"`, clone.root);
  await sh("npm install --global --offline --prefix . ./*.tgz", packed.root);
  await expectWorkingInstall(packed);
  expect((await updateAmongStrangers(packed)).stderr).toContain("E404");

  const notices = await sh(
    "tar -xOf *.tgz package/apps/cli/dist/THIRD-PARTY-NOTICES.txt",
    packed.root,
  );
  // One from the CLI's chunks, one from a program of its own, and one from the board's page.
  for (const name of ["yargs", "@secretlint/secretlint-rule-preset-recommend", "preact"])
    expect(notices).toMatch(new RegExp(`Name: ${name}\n[^=]*License Text:`));

  await sh(`npm install --global --offline --prefix "${linked.root}" .`, clone.root);
  await expectWorkingInstall(linked);
  const { status, stdout } = await updateAmongStrangers(linked);
  expect([status, stdout.includes("9.0.0")]).toEqual([0, false]);
}, 600_000);

test("the CLI works when installed from a git URL", async () => {
  const [source, prefix] = [await freshClone(), folder()];
  await sh(
    `npm install --global --allow-git=all --prefix "${prefix.root}" "git+file://${source.root}"`,
    prefix.root,
  );
  await expectWorkingInstall(prefix);
}, 600_000);

test("a script imports detectResume from libraries that were packed unbuilt, with types", async () => {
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
  const [clone, pnpm] = [await freshClone(), `npx --yes --prefer-offline ${root.packageManager}`];
  await sh(`${pnpm} install --frozen-lockfile`, clone.root);
  await sh(
    `${pnpm} --filter-prod "@peaks/resume..." pack --pack-destination "${consumer.root}"`,
    clone.root,
  );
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
  expect(consumer.read("node_modules/@peaks/text/dist/THIRD-PARTY-NOTICES.txt")).toContain(
    "secretlint",
  );
}, 600_000);

test("the installed package has the CLI's version, and every library builds when it is packed", () => {
  expect(root.version).toBe(cli.version);
  for (const name of readdirSync(join(workspaceRoot, "packages"))) {
    const manifest = readFileSync(join(workspaceRoot, "packages", name, "package.json"), "utf8");
    expect(JSON.parse(manifest).scripts.prepack, name).toBe(cli.scripts.prepack);
  }
});

test("the demo takes a feature past a refusal and a new window to done", async () => {
  const script = `import("./scripts/demo.mjs").then(({ demo }) => demo())`;
  expect(await sh(`node -e '${script}'`, workspaceRoot)).toMatch(
    /EVIDENCE_STALE.*Paused.*done \(passed\)/s,
  );
});
