import { chmodSync } from "node:fs";
import { join } from "node:path";
import {
  agentFor,
  type Files,
  folder,
  library,
  type Project,
  passWd,
  planWd,
  shop,
  shopFiles,
  statuses,
  workGroup,
} from "@peaks/testkit";
import { expect, test } from "vitest";

const auto = ["--mode", "full-auto"];

const testOf = (name: string, from: string, check: string): Files => ({
  [`test/${name}.test.js`]: `import assert from "node:assert";
import { test } from "node:test";
import * as lib from "../src/${from}.js";

test("${name}", () => assert.${check});
`,
});

async function startApart(app: Project, id: string): Promise<Project> {
  return app.at((await app.ok("work", "start", "g", id, "--worktree", ...auto)).worktree);
}

/** A shop whose WDs have each passed in a worktree, with a source file of their own. */
async function passedApart(ids = ["WD-01"], files: Files = {}): Promise<[Project, ...Project[]]> {
  const app = shop({
    ...workGroup("g", Object.fromEntries(ids.map((id) => [id, "SPECIFIED"]))),
    ...files,
  });
  const trees = [];
  for (const id of ids) trees.push(await startApart(app, id));
  for (const [at, id] of ids.entries()) await passWd(trees[at]!, id);
  return [app, ...trees];
}

function hook(app: Project, path: string, script: string): void {
  chmodSync(join(app.write({ [path]: `#!/bin/sh\n${script}\n` }).root, path), 0o755);
}

const subjects = (app: Project, branch = "main") =>
  app.git("log", "--first-parent", "--format=%s", branch).split("\n");
const remains = (app: Project) => [
  app.git("worktree", "list").split("\n").length - 1,
  app.git("branch", "--list", "work/*"),
];

test("five WDs land with main green after each, through a conflict and a pair that fail together", {
  timeout: 400_000,
}, async () => {
  const needs = { "WD-04": "DRAFT WD-01 WD-02", "WD-05": "DRAFT WD-03 WD-04" };
  const app = library({
    ...workGroup("g", { "WD-01": "DRAFT", "WD-02": "DRAFT", "WD-03": "DRAFT", ...needs }),
    "README.md": "# Lib\n",
  });
  for (const id of ["WD-01", "WD-02", "WD-03"]) await planWd(app, id);
  const [first, second, third] = (await app.ok("work", "run", "g")).dispatched.map(
    ({ worktree }: any) => app.at(worktree),
  );
  await passWd(first, "WD-01", {
    "src/price.js": "export const price = () => ({ cents: 500 });\n",
    "README.md": "# Lib\n\nPrices are in cents.\n",
    ...testOf("cents", "price", "equal(lib.price().cents, 500)"),
  });
  await passWd(second, "WD-02", {
    "src/double.js":
      'import { price } from "./price.js";\nexport const double = () => price() * 2;\n',
    ...testOf("doubles", "double", "ok(lib.double() >= 10)"),
  });
  await passWd(third, "WD-03", {
    "src/tax.js": "export const tax = 7;\n",
    "README.md": "# Lib\n\nTax is added.\n",
    ...testOf("taxes", "tax", "equal(lib.tax, 7)"),
  });
  expect(await statuses(app)).toBe("IMPLEMENTING IMPLEMENTING IMPLEMENTING BLOCKED BLOCKED");
  const turn = await app.peaks("work", "run", "g");
  expect(turn.data).toMatchObject({
    done: false,
    paused: false,
    toLand: ["WD-01", "WD-02", "WD-03"],
  });

  const landing = await app.follow(turn.nextActions[0]);
  expect(landing).toMatchObject({
    ok: false,
    data: {
      landed: [{ id: "WD-01" }],
      returned: [
        { id: "WD-02", code: "CHECK_FAILED", cause: expect.stringContaining("doubles") },
        { id: "WD-03", code: "MERGE_CONFLICT", conflicts: ["README.md"] },
      ],
    },
  });
  expect(subjects(app)).toEqual(["feat: Title of WD-01", "first"]);
  expect((await app.follow(landing.nextActions[0])).data.step).toMatchObject({
    id: "implement",
    failure: { detail: expect.stringContaining("doubles") },
  });
  expect((await app.ok("work", "run", "g")).inFlight).toEqual(["WD-02", "WD-03"]);

  // Both have the target merged in, and neither needs a git command.
  await passWd(second, "WD-02", {
    "src/double.js": second.read("src/double.js").replace("price() *", "price().cents *"),
  });
  const resolver = await agentFor(third, "WD-03");
  expect((await resolver.advance()).data.problems).toMatchObject([
    { code: "MERGE_IN_PROGRESS", message: expect.stringContaining("README.md") },
  ]);
  third.write({ "README.md": "# Lib\n\nPrices are in cents.\nTax is added.\n" });
  expect((await resolver.advance()).data.step).toMatchObject({ id: "review", write: [] });
  expect(await resolver.finish()).toBe("passed");
  expect((await app.ok("work", "land", "g")).landed).toMatchObject([
    { id: "WD-02" },
    { id: "WD-03" },
  ]);

  // Alone, these two are done in the main checkout, one on top of the other.
  for (const [id, value] of [
    ["WD-04", 4],
    ["WD-05", 5],
  ] as const) {
    await planWd(app, id);
    await app.ok("work", "run", "g");
    await passWd(app, id, {
      "src/part.js": `export const part = ${value};\n`,
      ...testOf(id, "part", `ok(lib.part >= ${value})`),
    });
  }
  expect((await app.ok("work", "run", "g")).done).toBe(false);
  expect(await app.ok("work", "land", "g")).toMatchObject({
    landed: [{ id: "WD-04" }, { id: "WD-05" }],
    targetPasses: true,
  });
  expect((await app.ok("work", "run", "g")).done).toBe(true);
  expect([app.git("status", "--porcelain"), remains(app), subjects(app).length]).toEqual([
    "",
    [0, ""],
    6,
  ]);
  expect(
    (await app.ok("resume")).worktrees.filter(({ verdict }: any) => /LOST|MISSING/.test(verdict)),
  ).toEqual([]);
  expect(
    (await app.ok("log", "--rid", "g--wd-02", "--all")).entries.map(({ text }: any) => text).join(),
  ).toMatch(/could not land.*landed on main/s);

  const clone = folder();
  clone.git("clone", "--quiet", app.root, ".");
  expect(await statuses(clone)).toBe("COMPLETE COMPLETE COMPLETE COMPLETE COMPLETE");
  for (const commit of app.git("rev-list", "main").split("\n")) {
    clone.git("checkout", "--quiet", commit);
    expect((await clone.shell("node --test")).status, commit).toBe(0);
  }
});

test("what passed on the very code is not run again, and two landings at once land it once", async () => {
  const count = `echo >> "$HOME/runs"`;
  const home = folder();
  const app = shop({ ...workGroup("g", { "WD-01": "SPECIFIED" }), "test/run.sh": count }).withEnv({
    HOME: home.root,
  });
  const tree = await startApart(app, "WD-01");
  await tree.ok("memory", "add", "Cents", "--kind", "decision", "--body", "Money is in cents.");
  await passWd(tree, "WD-01");
  const before = home.read("runs");
  const both = await Promise.all([app.ok("work", "land", "g"), app.ok("work", "land", "g")]);
  expect(both.flatMap(({ landed }) => landed)).toMatchObject([{ id: "WD-01" }]);
  expect([home.read("runs"), subjects(app).length, remains(app)]).toEqual([before, 2, [0, ""]]);
  expect(app.git("show", "--name-only", "--format=").split("\n")).toEqual(
    expect.arrayContaining([
      ".peaks/PROJECT.md",
      ".peaks/memory/cents.md",
      ".work/g/WD-01.md",
      "src/WD-01.js",
    ]),
  );
  expect(app.git("status", "--porcelain")).toBe("");
});

test("a file that was edited after the close lands only through the gates", async () => {
  const [app, tree] = await passedApart();
  tree!.write({ "src/WD-01.js": "// sneaked in\n" });
  expect(await app.peaks("work", "unmerged", "g")).toMatchObject({
    data: { unmerged: [{ changed: ["src/WD-01.js"] }] },
    nextActions: [],
  });
  const refusal = await app.peaks("work", "land", "g");
  expect([refusal.code, subjects(app)]).toEqual(["CHANGED_SINCE_PASSED", ["first"]]);
  tree!.commit("by hand");
  expect((await app.peaks("work", "land", "g")).code).toBe("CHANGED_SINCE_PASSED");
  expect((await app.follow(refusal.nextActions[0])).data.step.id).toBe("implement");
  await passWd(tree!, "WD-01");
  await app.ok("work", "land", "g");
  expect(app.git("log", "--format=%s")).toContain("by hand");
  expect([subjects(app), remains(app)]).toEqual([
    ["feat: Title of WD-01", "first"],
    [0, ""],
  ]);
});

test("the user's hooks run, and one that refuses leaves everything as it was", async () => {
  const [app, tree] = await passedApart();
  // As husky has it: in an ignored folder, which no worktree gets.
  app.write({ ".git/info/exclude": ".hooks\n" }).git("config", "core.hooksPath", ".hooks");
  hook(app, ".hooks/pre-commit", "echo 'lint says no' >&2; exit 1");
  const refusal = await app.peaks("work", "land", "g");
  expect(refusal).toMatchObject({
    code: "COMMIT_REFUSED",
    data: { refused: [{ cause: expect.stringContaining("lint says no") }] },
  });
  expect([subjects(app), tree!.has("src/WD-01.js"), await statuses(app)]).toEqual([
    ["first"],
    true,
    "IMPLEMENTING",
  ]);
  hook(app, ".hooks/pre-commit", "echo '// formatted' >> src/WD-01.js; git add src/WD-01.js");
  hook(app, ".hooks/commit-msg", `printf '\\nSigned-off-by: hook\\n' >> "$1"`);
  expect((await app.follow(refusal.nextActions[0])).ok).toBe(true);
  expect(app.read("src/WD-01.js")).toContain("// formatted");
  expect([app.git("log", "-1", "--format=%b"), remains(app)]).toEqual([
    "Signed-off-by: hook",
    [0, ""],
  ]);
});

test("uncommitted work stops a landing only where the two overlap", async () => {
  const [app] = await passedApart(["WD-01", "WD-02"]);
  app.write({ "src/WD-01.js": "mine\n", "README.md": "staged\n" }).git("add", "README.md");
  app.write({ "README.md": "edited on\n" });
  expect(await app.peaks("work", "land", "g")).toMatchObject({
    code: "UNCOMMITTED_OVERLAP",
    data: {
      landed: [{ id: "WD-02" }],
      refused: [{ id: "WD-01", cause: expect.stringContaining("src/WD-01.js") }],
    },
  });
  expect([app.read("src/WD-01.js"), app.read("README.md"), app.git("show", ":README.md")]).toEqual([
    "mine\n",
    "edited on\n",
    "staged",
  ]);
  app.remove("src/WD-01.js");
  await app.ok("work", "land", "g");
  expect(app.git("status", "--porcelain")).toBe("MM README.md");
});

test("a target that moves during the checks is left alone, and the next landing takes it in", async () => {
  const meddle = `[ -f "$HOME/main" ] && git -C "$(cat "$HOME/main")" commit -q --allow-empty -m meanwhile && rm "$HOME/main"; true`;
  const home = folder();
  const [made] = await passedApart(["WD-01"], { "test/run.sh": meddle });
  const app = made.withEnv({ HOME: home.root });
  app.write({ "src/other.js": "1\n" }).git("add", "src/other.js");
  app.git("commit", "--message", "other");
  home.write({ main: app.root });
  const refusal = await app.peaks("work", "land", "g");
  expect([refusal.code, subjects(app)[0], await statuses(app)]).toEqual([
    "TARGET_MOVED",
    "meanwhile",
    "IMPLEMENTING",
  ]);
  expect((await app.follow(refusal.nextActions[0])).data.landed).toHaveLength(1);
});

test("a worktree with other files stays, and they are neither checked nor committed", async () => {
  const [app, first, second] = await passedApart(["WD-01", "WD-02"], {
    ".gitignore": "runs\n.env\n",
  });
  first!.write({ ".env": "KEY=1\n" });
  second!.write({ "src/draft.js": "BUG\n" });
  const { data, warnings } = await app.peaks("work", "land", "g");
  expect(data.landed).toHaveLength(2);
  expect(warnings).toEqual([
    expect.stringContaining(".env"),
    expect.stringContaining("src/draft.js"),
  ]);
  expect([app.has("src/draft.js"), second!.has("src/draft.js"), remains(app)[0]]).toEqual([
    false,
    true,
    2,
  ]);
  first!.remove(".env");
  second!.remove("src/draft.js");
  await app.ok("work", "land", "g");
  expect(remains(app)).toEqual([0, ""]);
});

test("merges made by hand complete their WDs, and the run is done only once the target passes", async () => {
  const clash = "[ ! -f src/WD-01.js ] || [ ! -f src/WD-02.js ] || [ -f src/glue.js ]";
  const [app] = await passedApart(["WD-01", "WD-02"], { "test/run.sh": clash });
  for (const command of (await app.peaks("work", "unmerged", "g")).nextActions)
    await app.shell(command);
  const turn = await app.peaks("work", "run", "g");
  expect([turn.data.done, app.read(".work/g/WD-02.md")]).toEqual([
    false,
    expect.stringContaining("status: COMPLETE"),
  ]);
  expect(await app.follow(turn.nextActions[0])).toMatchObject({
    code: "CHECK_FAILED",
    data: { targetPasses: false },
  });
  app.write({ "src/glue.js": "1\n" }).commit();
  await app.ok("work", "land", "g");
  expect([(await app.ok("work", "run", "g")).done, remains(app)]).toEqual([true, [0, ""]]);
  app.remove("src/glue.js");
  app.commit();
  expect((await app.ok("work", "run", "g")).done).toBe(false);
});

test("--into lands on another branch, without the commits that only main has, and later WDs start there", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED", "WD-02": "SPECIFIED WD-01" }));
  app.git("branch", "release");
  app.write({ "src/unreleased.js": "1\n" }).commit("unreleased");
  await passWd(await startApart(app, "WD-01"), "WD-01");
  expect((await app.peaks("work", "land", "g", "--into", "nope")).code).toBe("INVALID_REF");
  await app.ok("work", "land", "g", "WD-01", "--into", "release");
  expect([subjects(app), subjects(app, "release")]).toEqual([
    ["unreleased", "first"],
    ["feat: Title of WD-01", "first"],
  ]);
  const { worktree } = await app.ok("work", "start", "g", "WD-02");
  expect([app.has(`${worktree}/src/WD-01.js`), app.has(`${worktree}/src/unreleased.js`)]).toEqual([
    true,
    false,
  ]);
});

test("a WD whose worktree was deleted lands from its safety copy", async () => {
  const [app, tree] = await passedApart();
  const code = tree!.read("src/WD-01.js");
  app.git("worktree", "remove", "--force", tree!.root);
  expect(await statuses(app)).toBe("IMPLEMENTING");
  await app.ok("work", "land", "g");
  expect([app.read("src/WD-01.js"), await statuses(app), remains(app)]).toEqual([
    code,
    "COMPLETE",
    [0, ""],
  ]);
});

test("a project in a subfolder lands, with renames and odd names", async () => {
  const files = Object.entries({ ...shopFiles, ...workGroup("g", { "WD-01": "SPECIFIED" }) });
  const app = shop(Object.fromEntries(files.map(([path, text]) => [`the app/${path}`, text]))).at(
    "the app",
  );
  const tree = await startApart(app, "WD-01");
  tree.remove("src/cart.js");
  await passWd(tree, "WD-01", { "src/[new] é*.js": "export const total = 1;\n" });
  app.write({ "../README.md": "moved on\n" }).git("commit", "--message", "docs", "../README.md");
  await app.ok("work", "land", "g");
  expect([
    app.has("src/cart.js"),
    app.has("src/[new] é*.js"),
    app.git("status", "--porcelain"),
  ]).toEqual([false, true, ""]);
});

test("a new worktree gets the setup, which leaves the lockfile as it was", async () => {
  const config = {
    checks: { test: "true" },
    setup: "echo installed > runs && echo rewritten >> package-lock.json",
  };
  const app = shop({
    ...workGroup("g", { "WD-01": "SPECIFIED" }),
    ".peaks/config.json": JSON.stringify(config),
    "package-lock.json": "{}\n",
  });
  const tree = await startApart(app, "WD-01");
  expect([tree.read("runs"), tree.git("status", "--porcelain")]).toEqual(["installed\n", ""]);
});

test("two WDs whose plans name the same file do not run together", async () => {
  const app = shop(workGroup("g", { "WD-01": "DRAFT", "WD-02": "DRAFT", "WD-03": "DRAFT" }));
  for (const id of ["WD-01", "WD-02"]) await planWd(app, id, "src/cart.js");
  await planWd(app, "WD-03");
  expect(await app.ok("work", "run", "g")).toMatchObject({
    inFlight: ["WD-01", "WD-03"],
    heldBack: [{ id: "WD-02", file: "src/cart.js", by: "WD-01" }],
  });
  await passWd(app.at(".worktrees/g--wd-01"), "WD-01");
  expect((await app.ok("work", "run", "g")).dispatched).toEqual([]);
  await app.ok("work", "land", "g");
  expect((await app.ok("work", "run", "g")).dispatched).toMatchObject([{ id: "WD-02" }]);
});

test("two branches that each close a request, add a note and change WDs merge cleanly", async () => {
  const app = shop();
  await app.ok("work", "create", "Goal", "--slug", "g");
  expect(app.has(".peaks/_runtime")).toBe(true);
  for (const title of ["One", "Two"]) await app.ok("work", "add", "g", title);
  app.commit();
  for (const [branch, id] of [
    ["left", "WD-01"],
    ["right", "WD-02"],
  ] as const) {
    app.git("switch", "--create", branch, "main");
    await app.ok("start", `Explain ${branch}`, "--type", "docs", ...auto);
    await app.write({ [`${branch}.md`]: "Text.\n" }).ok("advance");
    await app.ok("memory", "add", branch, "--kind", "decision", "--body", "So.");
    await app.ok("work", "claim", "g", id, "DRAFT", "SPECIFIED");
    await app.ok("work", "add", "g", `From ${branch}`);
    app.commit();
  }
  app.git("merge", "--no-edit", "left");
  expect(app.read(".peaks/PROJECT.md").match(/^#|explain-\w+/gm)).toEqual([
    "#",
    "explain-right",
    "explain-left",
  ]);
  expect(await statuses(app)).toBe("SPECIFIED SPECIFIED READY READY");
  expect(app.git("ls-files", ".peaks/memory/*.md", ".peaks/memory/*.json")).toBe(
    ".peaks/memory/left.md\n.peaks/memory/right.md",
  );
  await app.ok("work", "resolve", "g");
  expect(app.read(".work/g/manifest.md").match(/^\| WD-/gm)).toHaveLength(4);
});

/** A shop whose WDs have passed in the main checkout, one after the other, each adding a line to one file. */
async function passedHere(ids: string[]): Promise<Project> {
  const app = shop(workGroup("g", Object.fromEntries(ids.map((id) => [id, "SPECIFIED"]))));
  for (const id of ids) {
    await app.ok("work", "start", "g", id, ...auto);
    await passWd(app, id, { "src/cart.js": `${app.read("src/cart.js")}// by  ${id}\n` });
  }
  return app;
}

test("WDs that lie on each other land one by one, formatted, and none is COMPLETE in git before its code", async () => {
  const app = await passedHere(["WD-01", "WD-02"]);
  hook(
    app,
    ".git/hooks/pre-commit",
    "sed 's/  / /' src/cart.js > tidy; mv tidy src/cart.js; git add src/cart.js",
  );
  await app.ok("work", "land", "g", "WD-01");
  expect(app.git("grep", "-h", "^status:", "HEAD", ".work/g/WD-*")).toBe(
    "status: COMPLETE\nstatus: IMPLEMENTING",
  );
  expect((await app.ok("work", "land", "g")).landed).toMatchObject([{ id: "WD-02" }]);
  expect([app.git("show", "HEAD:src/cart.js"), app.git("status", "--porcelain")]).toEqual([
    expect.stringContaining("by WD-01\n// by WD-02"),
    "",
  ]);
});

test("code that is stashed has not landed, and a WD that is reopened lands again", async () => {
  const app = await passedHere(["WD-01"]);
  app.git("stash", "push", "src/cart.js");
  expect((await app.peaks("work", "land", "g")).code).toBe("CHANGED_SINCE_PASSED");
  app.git("stash", "pop");
  await app.ok("work", "land", "g");
  await app.ok("request", "reopen", "g--wd-01", "--reason", "more", "--confirm");
  expect((await app.ok("work", "run", "g")).done).toBe(false);
  const agent = await agentFor(app, "WD-01");
  agent.source = "src/cart.js";
  expect(await agent.code("// more").finish()).toBe("passed");
  await app.ok("work", "land", "g");
  expect(app.git("show", "HEAD:src/cart.js")).toContain("// more");
});

test("a first landing that runs no test does not vouch for the target", async () => {
  const app = shop(workGroup("g", {}));
  await app.ok("work", "add", "g", "Guide", "--type", "docs");
  await app.ok("work", "plan", "g", "next", ...auto);
  const tree = await startApart(app, "WD-01");
  await tree.write({ "guide.md": "Read me.\n" }).ok("advance", "--rid", "g--wd-01");
  app.write({ "src/cart.js": "BUG\n" }).git("commit", "--message", "red", "src/cart.js");
  expect(await app.peaks("work", "land", "g")).toMatchObject({
    code: "CHECK_FAILED",
    data: { landed: [{ id: "WD-01" }], targetPasses: false },
  });
});

test("what was written in a worktree beside the code is not lost with it, and stops no landing", async () => {
  const note = {
    ".peaks/memory/old.md": "---\nname: old\n---\nOne.\n",
    ".gitignore": "runs\ndata/\n/.peaks/memory/own*\n",
  };
  const [app, , second] = await passedApart(["WD-01", "WD-02"], note);
  second!
    .write({ "data/rates.csv": "1\n", ".peaks/memory/own.md": "Mine.\n" })
    .edit(".peaks/memory/old.md", "One.", "Two.");
  second!.edit(".work/g/WD-02.md", "WD-02 works", "WD-02 works well");
  const { landed, salvaged } = await app.ok("work", "land", "g");
  expect([landed.length, remains(app), app.git("status", "--porcelain")]).toEqual([2, [0, ""], ""]);
  expect(
    [
      `${salvaged[1]}/data/rates.csv`,
      ".peaks/memory/own.md",
      ".peaks/memory/old.md",
      ".work/g/WD-02.md",
    ].map((path) => app.read(path)),
  ).toEqual([
    "1\n",
    "Mine.\n",
    expect.stringContaining("Two."),
    expect.stringMatching(/COMPLETE.*works well/s),
  ]);
});

test("a config that is committed after a worktree was given it stops no landing", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED" })).edit(
    ".peaks/config.json",
    "{",
    '{"maxRepairCycles": 2,',
  );
  await passWd(await startApart(app, "WD-01"), "WD-01");
  app.git("commit", "--message", "config", ".peaks/config.json");
  expect([(await app.ok("work", "land", "g")).landed.length, remains(app)]).toEqual([1, [0, ""]]);
});

test("a WD's own branch is no target, and a landing on another branch does not complete it here", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  await app.ok("work", "start", "g", "WD-01", ...auto);
  app.commit("begun");
  app.git("switch", "--quiet", "--create", "work/g--wd-01");
  await passWd(app, "WD-01");
  expect((await app.peaks("work", "land", "g")).message).toContain("is a WD's own branch");
  app.git("branch", "--move", "side");
  await app.ok("work", "land", "g");
  app.git("switch", "--quiet", "--force", "main");
  await app.peaks("work", "land", "g");
  expect([await statuses(app), app.has("src/WD-01.js")]).toEqual(["IMPLEMENTING", false]);
});

test("a target that was red before the group is not said to pass", async () => {
  const app = library({ "src/price.js": "export const price = () => 5;\n" });
  app.write(testOf("red", "price", "equal(lib.price(), 6)")).commit("red");
  app.write(testOf("green", "price", "equal(lib.price(), 5)")).commit("green");
  app.write(workGroup("g", {})).commit("group");
  expect(await app.ok("work", "land", "g")).toMatchObject({
    targetPasses: false,
    alreadyFailing: ["test"],
  });
});
