import { join } from "node:path";
import {
  agentFor,
  folder,
  type Project,
  passWd,
  planWd,
  shop,
  shopFiles,
  statuses,
  team,
  workGroup,
  workspaceRoot,
} from "@peaks/testkit";
import { expect, test } from "vitest";

const auto = ["--mode", "full-auto"];
const config = JSON.stringify({
  ...JSON.parse(String(shopFiles[".peaks/config.json"])),
  sync: true,
});
const sharing = (wds: Record<string, string>) =>
  shop({ ...workGroup("g", wds), ".peaks/config.json": config });

/** The same clone, two days on. */
function later(clone: Project): Project {
  const preload =
    "const Real = Date; Date = class extends Real { constructor(...args) { super(...(args.length ? args : [Real.now() + 2 * 864e5])); } };";
  return clone.withEnv({
    NODE_OPTIONS: `--require ${join(folder({ "later.cjs": preload }).root, "later.cjs")}`,
  });
}

const rates = "export const vat = 20;\n".repeat(8);

/** Two clones that both have the plan of the first of two WDs. */
async function plannedByAda() {
  const {
    clones: [ada, bob],
  } = team(sharing({ "WD-01": "DRAFT", "WD-02": "DRAFT" }), "Ada", "Bob");
  await planWd(ada, "WD-01");
  ada.write({ "src/rates.js": rates }).commit("planned");
  ada.git("push", "--quiet");
  bob.git("pull", "--quiet");
  return { ada, bob };
}

/** The full race has 20 rounds: `ROUNDS=20 npm test -- team`. */
const ROUNDS = Number(process.env.ROUNDS ?? 2);

test("of 16 clones, one wins each claim, and each gets an id of its own", {
  timeout: ROUNDS * 240_000,
}, async () => {
  const ids = Array.from({ length: ROUNDS }, (_, at) => `WD-${String(at + 1).padStart(2, "0")}`);
  const { clones } = team(
    sharing(Object.fromEntries(ids.map((id) => [id, "DRAFT"]))),
    ...Array.from({ length: 16 }, (_, at) => `Dev${at}`),
  );
  const added = [];
  for (const id of ids) {
    const claims = await Promise.all(
      clones.map((clone) => clone.peaks("work", "claim", "g", id, "DRAFT", "SPECIFYING")),
    );
    const winner = claims.findIndex(({ ok }) => ok);
    const losses = claims
      .filter((_, at) => at !== winner)
      .map(({ code, data }) => `${code} ${data.owner?.split(" ")[0]}`);
    expect(losses).toEqual(Array(15).fill(`CLAIM_CONFLICT Dev${winner}`));
    added.push(
      ...(await Promise.all(
        clones.map(async (clone) => (await clone.ok("work", "add", "g", "More")).id),
      )),
    );
  }
  expect(new Set([...ids, ...added]).size).toBe(17 * ROUNDS);
});

test("a WD that one clone planned starts in another at implement, and is nobody else's until it has landed", async () => {
  const { ada, bob } = await plannedByAda();
  const started = await bob.ok("work", "start", "g", "WD-01", "--worktree", ...auto);
  expect(started.step.id).toBe("implement");
  expect(
    (await (await agentFor(ada, "WD-01")).code().advance()).data.problems[0].message,
  ).toContain("with Bob");
  expect(await ada.peaks("work", "start", "g", "WD-01")).toMatchObject({
    code: "CLAIM_CONFLICT",
    message: expect.stringContaining("Bob on"),
  });
  ada.remove("src/WD-01.js");
  await passWd(bob.at(started.worktree), "WD-01");
  await bob.ok("work", "land", "g");
  expect((await ada.peaks("work", "start", "g", "WD-01")).message).toMatch(
    /Bob.*COMPLETE.*not pulled/,
  );
  expect(await statuses(ada)).toBe("SPECIFIED READY");
  expect((await ada.ok("work", "resume", "g")).route.reason).toMatch(
    /^1 WD READY.*passed with Bob/,
  );
});

test("without sync, a WD that was specified elsewhere is not back at its PRD", async () => {
  const app = shop(workGroup("g", { "WD-01": "SPECIFIED" }));
  expect((await app.ok("work", "start", "g", "WD-01")).step.id).toBe("plan");
});

test("`next` passes over what a teammate has, and an ended lease is taken over only on the user's word", async () => {
  const {
    clones: [ada, bob],
  } = team(sharing({ "WD-01": "DRAFT", "WD-02": "DRAFT" }), "Ada", "Bob");
  await ada.ok("work", "plan", "g", "next");
  expect((await bob.ok("work", "plan", "g", "next")).id).toBe("WD-02");
  expect((await bob.peaks("resume", "--accept", "--rid", "g--wd-01")).code).toBe("CLAIM_CONFLICT");
  expect((await bob.ok("work", "resume", "g")).nextUp).toEqual([]);
  expect((await bob.peaks("work", "plan", "g", "WD-01", "--confirm")).code).toBe("CLAIM_CONFLICT");
  const refusal = await later(bob).peaks("work", "plan", "g", "WD-01");
  expect([refusal.code, await statuses(bob)]).toEqual([
    "CONFIRMATION_REQUIRED",
    "READY SPECIFYING",
  ]);
  expect((await later(bob).follow(refusal.nextActions[0])).data.id).toBe("WD-01");
  expect((await ada.peaks("sync")).warnings).toEqual([expect.stringMatching(/WD-01.*Bob/)]);
});

test("a pause syncs and ends the lease, so that resuming takes the WD over", async () => {
  const {
    clones: [ada, bob],
  } = team(sharing({ "WD-01": "DRAFT" }), "Ada", "Bob");
  await planWd(ada, "WD-01");
  await ada.ok("work", "start", "g", "WD-01");
  await ada.ok("pause");
  await bob.ok("sync");
  expect(await bob.peaks("resume", "--accept", ...auto)).toMatchObject({
    data: { step: { id: "implement" } },
    warnings: [],
  });
  expect(await statuses(bob)).toBe("IMPLEMENTING");
  await passWd(bob, "WD-01");
  await ada.ok("sync");
  expect((await ada.ok("next", "--rid", "g--wd-01")).step.outcome).toBe("passed");
  // The code is still in the other clone.
  expect((await ada.ok("work", "run", "g")).done).toBe(false);
  expect(await statuses(ada)).toBe("IMPLEMENTING");
  expect((await ada.ok("work", "resume", "g")).route.reason).toMatch(/passed with Bob.*from there/);
  const { nextActions } = await ada.peaks("work", "land", "g");
  expect((await ada.follow(nextActions[0])).data.step.id).toBe("implement");
});

test.each([
  ["the main checkout", []],
  ["a worktree", ["--worktree"]],
])("who hands a WD over from %s is told who has it, and then how to pull it", async (_, flags) => {
  const { ada, bob } = await plannedByAda();
  const { worktree = "." } = await ada.ok("work", "start", "g", "WD-01", ...flags);
  const desk = ada.at(worktree).write({ "src/half.js": "export const half = 1;\n" });
  desk.git("mv", "src/cart.js", "src/basket.js");
  await desk.ok("pause");
  await desk.ok("sync", "--code");
  await bob.ok("sync");
  await bob.ok("resume", "--accept", ...auto);
  await ada.ok("sync");
  const withBob = expect.stringContaining("Bob");
  expect(await desk.ok("resume")).toMatchObject({
    takenBy: withBob,
    options: [{ command: "peaks work resume g" }],
  });
  expect((await ada.ok("work", "resume", "g")).active).toMatchObject([{ owner: withBob }]);

  await ada.ok("start", "Explain", "--type", "docs");
  expect((await ada.ok("resume")).requestId).toBe("explain");

  bob.remove("src/half.js");
  await passWd(bob, "WD-01", {
    "src/WD-01.js": "1\n",
    "src/rates.js": `// Bob\n${rates}`,
  });
  await bob.ok("work", "land", "g");
  bob.git("push", "--quiet");
  await ada.ok("sync");
  ada.write({ "src/rates.js": `${rates}// Ada\n` });
  const { options } = (await ada.ok("work", "resume", "g")).route;
  expect(options).toMatchObject([{ id: "plan-next" }, { id: "plan-all" }, { id: "pull" }]);
  expect((await ada.shell(options[2].command)).status).toBe(0);
  expect(await statuses(ada)).toBe("COMPLETE READY");
  expect([ada.read("src/rates.js"), ada.has("src/half.js")]).toEqual([
    `// Bob\n${rates}// Ada\n`,
    false,
  ]);
});

test("with no remote in reach a claim and an id are refused, with a way to go on alone", async () => {
  const {
    clones: [ada],
  } = team(sharing({ "WD-01": "DRAFT" }), "Ada");
  ada.git("remote", "set-url", "origin", join(folder().root, "nothing"));
  for (const args of [
    ["plan", "g", "WD-01"],
    ["add", "g", "It's more", "--needs", "WD-01"],
  ]) {
    const refusal = await ada.peaks("work", ...args);
    expect(refusal.code).toBe("REMOTE_UNREACHABLE");
    expect(await ada.follow(refusal.nextActions[0])).toMatchObject({ ok: true, warnings: [] });
  }
  expect(await statuses(ada)).toBe("SPECIFYING BLOCKED");
  expect(await ada.peaks("pause")).toMatchObject({
    ok: true,
    warnings: [expect.stringContaining("Not synced")],
  });
});

test("reading commands never use the network", async () => {
  const {
    remote,
    clones: [ada],
  } = team(sharing({ "WD-01": "DRAFT" }), "Ada");
  await ada.ok("work", "plan", "g", "WD-01");
  const calls = folder();
  ada.git("config", "remote.origin.uploadpack", `touch ${calls.root}/called; git-upload-pack`);
  for (const args of [
    ["resume"],
    ["next"],
    ["work", "resume", "g"],
    ["work", "status", "g"],
    ["log"],
    ["request", "list"],
  ])
    await ada.ok(...args);
  expect(calls.has("called")).toBe(false);
  await ada.ok("sync");
  expect([calls.has("called"), remote.git("branch")]).toEqual([true, "* main"]);
});

test("the GitHub Action tells a shallow clone how to fetch the base, and then writes the proof", async () => {
  const origin = shop();
  origin.git("switch", "--create", "topic");
  origin.write({ "src/cart.js": "export const total = 2;\n" }).commit();
  const [clone, runner] = [folder(), folder()];
  clone.git("clone", "--quiet", "--depth=1", `file://${origin.root}`, ".");
  const action = () =>
    clone
      .withEnv({ BASE: "main", TYPE: "", GITHUB_STEP_SUMMARY: join(runner.root, "summary") })
      .shell(`bash "${workspaceRoot}/scripts/action.sh"`);
  expect((await action()).status).toBe(1);
  expect(runner.read("summary")).toContain("fetch-depth: 0");
  const refusal = await clone.peaks("prove", "--base", "origin/main");
  expect([refusal.code, (await clone.shell(refusal.nextActions[0]!)).status]).toEqual([
    "SHALLOW_CLONE",
    0,
  ]);
  expect((await action()).status).toBe(0);
  expect(runner.read("summary")).toMatch(/^Proven: 1 test/m);
  clone.write({ "src/cart.js": "BUG\n" }).commit();
  expect((await action()).status).toBe(1);
});

test("one person's clones get different ids, though they make the same change in the same second", async () => {
  const { clones } = team(sharing({}), "Ada", "Ada", "Ada", "Ada");
  const frozen = { GIT_AUTHOR_DATE: "1700000000 +0000", GIT_COMMITTER_DATE: "1700000000 +0000" };
  const added = await Promise.all(
    clones.map((clone) => clone.withEnv(frozen).ok("work", "add", "g", "More")),
  );
  expect(added.map(({ id }) => id).sort()).toEqual(["WD-01", "WD-02", "WD-03", "WD-04"]);
});
