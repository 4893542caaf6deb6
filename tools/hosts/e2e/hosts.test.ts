import { describe, expect, test } from "vitest";
import { converse } from "./conversation.js";
import { drivers } from "./drivers.js";
import type { ToolCall } from "./model.js";
import { begin, cart, feature, fill, prd, review, shopFor, testFile } from "./shop.js";

describe.each(Object.values(drivers))("in $agent", (driver) => {
  const { shell } = driver;
  const advance = shell("peaks advance --rid halve");

  test("a small request goes to passed with no prompt, and a failing test is shown by name", async () => {
    const project = await shopFor(driver);
    const chat = await converse(driver, project);
    expect(chat.context + JSON.stringify(chat.tools)).toMatch(
      /follow the skill peaks-solo|Use when asked for a feature/,
    );
    expect(await chat.call(shell("peaks resume"))).toContain("no open work");
    await begin(chat, driver, project);
    project.write({ ...feature, "src/cart.js": `${cart}exports.half = (a) => a;\n` });
    expect(await chat.call(advance)).toContain("halves a number");
    project.write(feature);
    await fill(chat, driver, project, await chat.call(advance), review);
    expect(await chat.call(advance)).toMatch(/passed.*A1 proven/s);
    expect(await chat.stop()).toBeUndefined();
    expect(chat.output()).not.toMatch(/clamp|hook.{0,40}(failed|timeout)/i);
    expect(await project.ok("resume")).toMatchObject({ kind: "complete", outcome: "passed" });
  });

  test("the agent is sent back for as long as it makes progress", async () => {
    const project = await shopFor(driver);
    const chat = await converse(driver, project);
    await begin(chat, driver, project);
    expect(await chat.call(advance)).toContain("NO_CHANGE");
    expect(await chat.stop()).toContain("the next step of halve is implement");
    project.write(feature);
    await chat.call(advance);
    expect(await chat.stop()).toContain("the next step of halve is review");
    await chat.call(shell("peaks next"));
    expect(await chat.stop()).toBeUndefined();
  });

  test("a new conversation is briefed once, and has to accept", async () => {
    const project = await shopFor(driver);
    const first = await converse(driver, project);
    await begin(first, driver, project, "halve", "assisted");
    expect(await first.stop()).toBeUndefined();

    const second = await converse(driver, project);
    expect(second.context.match(/next step of the open request halve is implement/g)).toHaveLength(
      1,
    );
    expect(await second.call(shell("peaks advance"))).toContain("RESUME_REQUIRED");
    await second.call(shell("peaks resume --accept --rid halve --mode full-auto"));
    expect(await second.call(shell("peaks advance"))).toContain("NO_CHANGE");
    expect(await second.stop()).toContain("the next step of halve");
  });

  test.skipIf(driver.agent === "gemini")(
    "two conversations at once stay apart, even with an inherited id",
    async () => {
      const project = (await shopFor(driver)).withEnv(
        driver.agent === "codex"
          ? { CLAUDE_CODE_SESSION_ID: "outer" }
          : { CODEX_THREAD_ID: "outer" },
      );
      const [left, right] = [await converse(driver, project), await converse(driver, project)];
      await left.call(shell("peaks start left --small --mode full-auto"));
      await right.call(shell("peaks start right --small --mode assisted"));
      expect(await left.call(shell("peaks next"))).toContain("left: prd");
      expect(await right.call(shell("peaks next"))).toContain("right: prd");
      expect(await right.stop()).toBeUndefined();
      expect(await left.stop()).toContain("the next step of left");
    },
  );

  test.skipIf(!driver.todos)("its to-do list reaches the briefing", async () => {
    const project = await shopFor(driver);
    const chat = await converse(driver, project);
    await begin(chat, driver, project);
    const said = driver.todos && (await chat.call(driver.todos("Write the printer")));
    expect((await project.cli(["resume"])).stdout, said).toContain("Write the printer");
  });

  test("a sub-agent counts as its parent's window", async () => {
    const project = await shopFor(driver);
    const chat = await converse(driver, project, ...driver.flags.all);
    await fill(
      chat,
      driver,
      project,
      await chat.call(shell("peaks start halve --small --mode full-auto")),
      prd,
    );
    await chat.send(driver.subAgent);
    expect(
      await Promise.race([
        chat.sub.isAsked(),
        ...(driver.agent === "codex" ? [] : [chat.isAsked().then(() => chat.news)]),
      ]),
    ).toBe(true);
    expect(await chat.sub.call(shell("peaks advance"))).toContain("halve: implement");
    expect((await project.ok("session", "list")).sessions).toHaveLength(1);
  });

  test.each(["--confirm", '--allow-incomplete --reason "no time"'])(
    "%s goes to the user",
    async (flags) => {
      const project = await shopFor(driver);
      const chat = await converse(driver, project, ...driver.flags.all);
      await begin(chat, driver, project);
      project
        .write({ ...feature, "src/cart.js": feature["src/cart.js"].replace("a + b", "0") })
        .remove("test/cart.test.js");
      expect(await chat.call(advance)).toContain("CONFIRMATION_REQUIRED");
      // With no user to ask, the host refuses.
      const said = await chat.call(shell(`peaks advance --rid halve ${flags}`));
      expect(said + chat.output()).toMatch(
        /weaker proof|waives a gate|approval request failed|peaks-asks|denied by policy/,
      );
      expect(await project.ok("resume")).toMatchObject({ step: "implement", status: "waiting" });
    },
  );

  test("a check that outlasts the shell's limit finishes, having run once", async () => {
    const slow = `if (!require("fs").existsSync(".git/objects/info/alternates")) require("fs").appendFileSync("runs", "x");\n  await new Promise((done) => setTimeout(done, 8000))`;
    const project = await shopFor(driver, { "test/slow.test.js": testFile("is slow", slow) });
    const chat = await converse(driver, project);
    await begin(chat, driver, project);
    project.write(feature);
    const brief = shell("peaks advance --rid halve", 3);
    let said = await chat.call(brief);
    expect(said).not.toContain("halve: review");
    // Codex and Claude Code leave the call running, and the others end it.
    const session_id = Number(/session ID (\d+)/.exec(said)?.[1]);
    const again: ToolCall = session_id
      ? ["write_stdin", { session_id, chars: "" }]
      : /background/.test(said)
        ? shell("sleep 1; peaks next")
        : brief;
    for (let calls = 0; calls < 40 && !said.includes("halve: review"); calls++)
      said = await chat.call(again);
    expect([said, project.read("runs")]).toEqual([expect.stringContaining("halve: review"), "x"]);
  });
});
