import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Agent, folder, killedAtEachStep, type Project, shop, team } from "@peaks/testkit";
import { expect, test } from "vitest";

const auto = ["--mode", "full-auto"];
const token = `ghp_${"a1B2".repeat(9)}`;
const sharedRef = (remote: Project) =>
  remote.git("for-each-ref", "--format=%(refname)", "refs/peaks/");
const everything = (remote: Project) => remote.git("log", "--patch", sharedRef(remote));
const outsideGit = (clone: Project) =>
  Object.entries(clone.snapshot()).filter(([path]) => !path.startsWith(".git/"));

async function takeOver(clone: Project): Promise<Agent> {
  await clone.ok("sync");
  return new Agent(clone, await clone.ok("resume", "--accept", ...auto));
}

test.each(["prd", "plan", "implement", "review", "qa"])(
  "a request paused at %s is finished in another clone, after the first is deleted",
  async (step) => {
    const {
      clones: [ada, bob],
    } = team(shop(), "Ada", "Bob");
    const agent = await (await Agent.start(ada)).until(step);
    agent.work();
    await ada.ok("pause", "--note", "back on Monday");
    expect((await ada.ok("sync", "--code")).sent).toEqual([agent.rid]);
    rmSync(ada.root, { recursive: true });

    const before = outsideGit(bob);
    expect((await bob.ok("sync")).received).toEqual([agent.rid]);
    expect(await bob.ok("resume")).toMatchObject({
      requestId: agent.rid,
      step,
      paused: true,
      from: { by: expect.stringMatching(/^Ada on /) },
      checkpoint: { note: "back on Monday" },
    });
    expect(outsideGit(bob)).toEqual(before);
    if (/implement|review|qa/.test(step))
      expect((await bob.ok("resume")).elsewhere.command).toContain("resume --accept");
    // What was written there still counts, so advancing is all that is left of the step.
    const heir = await takeOver(bob);
    expect(await heir.advance()).toMatchObject({ ok: true });
    expect(await heir.finish()).toBe("passed");
    expect(bob.has("runs")).toBe(true);
  },
);

test("nothing leaves the machine unless the user asks, and then no secret, log or code", async () => {
  const {
    remote,
    clones: [ada],
  } = team(shop({ "test/run.sh": "echo only-in-the-log; cat src/cart.js; false" }), "Ada");
  const agent = await (await Agent.start(ada)).until("implement");
  agent.code("// only-in-the-code");
  await agent.advance();
  ada.write({ [agent.path("plan")]: `${ada.read(agent.path("plan"))}\nUse ${token}.\n` });
  await ada.ok("pause");
  expect(sharedRef(remote)).toBe("");
  const branches = () =>
    [remote, ada].map((each) =>
      each.git("for-each-ref", "refs/heads", "refs/remotes", "refs/tags"),
    );
  const before = branches();
  await ada.ok("sync");
  expect(everything(remote)).not.toMatch(/only-in-the|a1B2/);
  expect([branches(), ada.read(agent.path("plan")).includes(token)]).toEqual([before, true]);

  ada.write({
    ".env": "A=1\n",
    "src/key.js": `const key = "${token}";\n`,
    ".husky/pre-commit": "boom\n",
  });
  const { leftOut } = await ada.ok("sync", "--code");
  expect(leftOut.map(({ path }: any) => path)).toEqual([".env", ".husky/pre-commit", "src/key.js"]);
  expect(everything(remote)).toContain("only-in-the-code");
  expect(everything(remote)).not.toMatch(/a1B2|boom/);
  const tip = remote.git("rev-parse", sharedRef(remote));
  for (let turn = 0; turn < 3; turn++) expect((await ada.ok("sync")).sent).toEqual([]);
  expect(remote.git("rev-parse", sharedRef(remote))).toBe(tip);
  // An edit with no call of peaks after it is news all the same.
  ada.edit(agent.path("plan"), "Use", "Never use");
  expect((await ada.ok("sync")).sent).toEqual([agent.rid]);
});

test("without its code, resume says which machine or branch has it, and the way there works", async () => {
  const {
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  ada.git("switch", "--create", "discount");
  const agent = await (await Agent.start(ada)).until("qa");
  await ada.ok("sync");
  const heir = await takeOver(bob);
  expect((await bob.ok("resume")).elsewhere).toMatchObject({
    by: expect.stringMatching(/^Ada on /),
  });
  expect((await heir.work().advance()).code).toBe("WRONG_BRANCH");

  ada.git("commit", "--message", "wip", agent.source);
  ada.git("push", "--quiet", "origin", "discount");
  await ada.ok("sync");
  await ada.ok("pause");
  await ada.ok("sync");
  await bob.ok("sync");
  const { elsewhere } = await bob.ok("resume");
  expect(elsewhere.committedOn).toBe("discount");
  expect((await bob.shell(elsewhere.command)).status).toBe(0);
  expect((await heir.next()).data.step.id).toBe("qa");
  expect(await heir.finish()).toBe("passed");
});

test("code that would overwrite something is not brought, and merges into newer commits", async () => {
  const lines = "one\n2\n3\n4\n5\n6\nseven\n";
  const {
    clones: [ada, bob],
  } = team(shop({ "src/cart.js": lines }), "Ada", "Bob");
  const agent = await (await Agent.start(ada)).until("implement");
  ada.write({ "src/new.js": "new\n" }).edit("src/cart.js", "seven", "SEVEN");
  await agent.advance();
  await agent.until("qa");
  await ada.ok("sync", "--code");
  await bob.edit("src/cart.js", "one", "ONE").ok("sync");
  const refused = await bob.peaks("resume", "--accept", ...auto);
  expect([refused.warnings, bob.has("src/new.js")]).toEqual([
    [expect.stringContaining("would overwrite src/cart.js")],
    false,
  ]);
  bob.git("commit", "--message", "mine", "src/cart.js");
  const { brought, step } = await bob.ok("resume", "--accept", ...auto);
  expect([brought, step.id]).toEqual([["src/cart.js", "src/new.js"], "qa"]);
  expect(bob.read("src/cart.js")).toBe(lines.replace("one", "ONE").replace("seven", "SEVEN"));
});

test("work that was handed over comes back, over the version that it was made from", async () => {
  const {
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  const agent = await (await Agent.start(ada)).until("implement");
  await agent.code("// by Ada").project.ok("sync", "--code");
  await (await takeOver(bob)).code("// by Bob").project.ok("sync", "--code");
  const back = await takeOver(ada);
  expect(ada.read(agent.source)).toMatch(/Ada.*Bob/s);
  expect((await ada.ok("resume")).diverged).toBeUndefined();
  expect(await back.finish()).toBe("passed");
});

test("a proof from another clone is shown, and the checks run again", async () => {
  const {
    clones: [ada, bob],
  } = team(shop({ "test/run.sh": "[ ! -f .git/strict ]" }), "Ada", "Bob");
  await (await Agent.start(ada)).until("qa");
  await ada.ok("sync", "--code");
  const heir = await takeOver(bob.write({ ".git/strict": "" }));
  expect((await bob.ok("log")).entries).toContainEqual(
    expect.objectContaining({ kind: "check", text: expect.stringMatching(/passed.*by Ada/) }),
  );
  expect((await heir.work().advance()).code).toBe("CHECK_FAILED");
});

test("two clones that both went on keep all events and both versions of a document", async () => {
  const {
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  const agent = await (await Agent.start(ada)).until("plan");
  await ada.ok("sync");
  const other = await takeOver(bob);
  for (const [each, name] of [
    [agent, "Ada"],
    [other, "Bob"],
  ] as const)
    expect(
      (await each.work({ plan: `The plan of ${name}.\n\n## Scope\n\n- src/cart.js\n` }).advance())
        .ok,
    ).toBe(true);
  await ada.ok("sync");
  expect((await bob.ok("sync")).diverged).toEqual([agent.rid]);
  await ada.ok("sync");
  for (const clone of [ada, bob]) {
    const texts = Object.values(clone.at(".peaks").snapshot()).join();
    expect([texts.includes("The plan of Ada"), texts.includes("The plan of Bob")]).toEqual([
      true,
      true,
    ]);
    expect((await clone.cli(["resume"])).stdout).toContain("Two clones both went on");
  }
  expect(await agent.finish()).toBe("passed");
});

test("a remote that is missing, down or refuses the refs is named, and nothing is lost", async () => {
  const {
    remote,
    clones: [ada],
  } = team(shop(), "Ada");
  await ada.ok("start", "Work");
  expect((await shop().peaks("sync")).code).toBe("NO_REMOTE");
  expect((await ada.peaks("sync", "--remote=--upload-pack=false")).code).toBe("NO_REMOTE");
  ada.git("remote", "add", "gone", join(folder().root, "nothing"));
  expect((await ada.peaks("sync", "--remote", "gone")).code).toBe("REMOTE_UNREACHABLE");
  remote.write({ "hooks/update": '#!/bin/sh\necho "only branches here" >&2; exit 1\n' });
  chmodSync(join(remote.root, "hooks/update"), 0o755);
  expect(await ada.peaks("sync")).toMatchObject({
    code: "REMOTE_REFUSED",
    message: expect.stringContaining("only branches here"),
  });
  remote.remove("hooks/update");
  expect((await ada.ok("sync")).sent).toEqual(["work"]);
});

test("damaged, oversized or escaping data is refused by name, writes nothing, and can be dropped", async () => {
  const {
    remote,
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  await (await Agent.start(ada)).until("review");
  await ada.ok("sync", "--code");
  const ref = sharedRef(remote);
  const name = remote.git("ls-tree", "--name-only", ref);
  const [good, tip] = [remote.git("show", `${ref}:${name}`), remote.git("rev-parse", ref)];
  const put = async (text: string, entry = `100644 blob %s\\t${name}`) => {
    const file = join(folder({ text }).root, "text");
    const tree = (
      await remote.shell(`printf '${entry}\\n' $(git hash-object -w ${file}) | git mktree`)
    ).stdout.trim();
    remote.git("update-ref", ref, remote.git("commit-tree", "-m", "bad", "-p", tip, tree));
  };
  const changed = (edit: (parcel: any) => unknown) => {
    const parcel = JSON.parse(good);
    edit(parcel);
    return JSON.stringify(parcel);
  };
  const document = { text: "x", at: 1 };
  const cases: [string, string, string?][] = [
    ["not valid JSON", good.slice(0, 200)],
    ["limit of 20 MB", good + " ".repeat(21e6)],
    [
      "5 MB",
      changed((parcel) =>
        Object.assign(parcel.documents, { "rd/a.md": { text: "x".repeat(6e6), at: 1 } }),
      ),
    ],
    ["Upgrade peaks", changed((parcel) => Object.assign(parcel, { version: 2 }))],
    [
      "rd/../../../../a.md",
      changed((parcel) => Object.assign(parcel.documents, { "rd/../../../../a.md": document })),
    ],
    [
      "ledger/a.json",
      changed((parcel) => Object.assign(parcel.documents, { "ledger/a.json": document })),
    ],
    [
      "too long",
      changed((parcel) =>
        Object.assign(parcel.documents, { [`rd/${"a".repeat(300)}.md`]: document }),
      ),
    ],
    ["sessionId", changed((parcel) => Object.assign(parcel, { sessionId: ".." }))],
    ["../a.js", changed((parcel) => Object.assign(parcel.code.files[0], { path: "../a.js" }))],
    [
      ".GIT/hooks/x",
      changed((parcel) => Object.assign(parcel.code.files[0], { path: ".GIT/hooks/x" })),
    ],
    [
      "/etc/passwd",
      changed((parcel) =>
        Object.assign(parcel.events.findLast((event: any) => event.files).files[0], {
          path: "/etc/passwd",
        }),
      ),
    ],
    ['".."', good, "100644 blob %s\\t.."],
    [name, good, `120000 blob %s\\t${name}`],
  ];
  const before = outsideGit(bob);
  for (const [named, text, entry] of cases) {
    await put(text, entry);
    expect(await bob.peaks("sync"), named).toMatchObject({
      code: "DAMAGED_FILE",
      message: expect.stringContaining(named),
    });
  }
  expect([outsideGit(bob), (await bob.ok("resume")).kind]).toEqual([before, "fresh"]);
  await put("{}");
  expect((await ada.follow((await ada.peaks("sync")).nextActions[0])).data.sent).toHaveLength(1);
  expect((await bob.ok("sync")).received).toHaveLength(1);
});

test("a sync that is killed at any step is finished by the next", {
  timeout: 900_000,
}, async () => {
  const {
    remote,
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  const agent = await Agent.start(ada);
  await ada.ok("sync");
  await (await takeOver(bob)).until("plan");
  await bob.ok("start", "Only Bob's", "--type", "docs");
  await bob.ok("sync");
  ada.edit(agent.path("prd"), /^- <.*/m, "- Ada's own goal.");
  const steps = await killedAtEachStep(
    ada,
    ["sync"],
    async (step) => {
      expect(await ada.peaks("sync"), `step ${step}`).toMatchObject({ ok: true, warnings: [] });
      const { step: at, others } = await ada.ok("resume");
      const shared = remote.git("grep", "-h", ".", sharedRef(remote));
      const texts = Object.values(ada.at(".peaks").snapshot()).join();
      const kept = [shared, texts].flatMap((text) => [
        text.includes("Ada's own goal"),
        text.includes("Totals can be discounted"),
      ]);
      expect([others.length, kept, at], `step ${step}`).toEqual([
        1,
        [true, true, true, true],
        "prd",
      ]);
    },
    [remote],
  );
  expect(steps).toBeGreaterThan(10);
});

test("code that builds on a commit which was never pushed says so", async () => {
  const {
    clones: [ada, bob],
  } = team(shop(), "Ada", "Bob");
  ada.write({ "src/new.js": "one\n" }).commit("unpushed");
  await ada.ok("start", "More");
  expect((await ada.write({ "src/new.js": "two\n" }).ok("sync", "--code")).leftOut).toMatchObject([
    { path: "main", why: expect.stringContaining("push it") },
  ]);
  await bob.ok("sync");
  expect((await bob.peaks("resume", "--accept")).warnings.join()).toMatch(
    /does not fit src\/new.js.*of main, which this checkout lacks/,
  );
  ada.git("push", "--quiet");
  bob.git("pull", "--quiet");
  expect((await bob.ok("resume", "--accept")).brought).toEqual(["src/new.js"]);
});
