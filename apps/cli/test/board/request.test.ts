import { Agent, agentAt, shop } from "@peaks/testkit";
import { expect } from "vitest";
import {
  cart,
  close,
  discount,
  expectAccessible,
  greenWords,
  isGone,
  openBoard,
  shows,
  soon,
  test,
  testFile,
  withRealTests,
} from "./support.js";

async function openRequest({ project }: Agent, width?: number) {
  const board = await openBoard(project, width);
  await board.page.locator(".card").click();
  const gates = board.page.getByRole("list", { name: "Gates" });
  const gateStates = () => gates.locator("small").allInnerTexts();
  return { ...board, gates, gateStates };
}

test("a finished request shows what each item rests on and its diff, in green only while that holds", async () => {
  const agent = await withRealTests();
  agent.project.write(discount);
  await agent.advance();
  await close(agent);
  const { page, region, row, sheet, gateStates } = await openRequest(agent);
  await shows(region("Conclusion"), "Every gate passed", "No named test shows A3");
  await shows(row("Acceptance", "A1"), "proven", "test/discount.test.js > takes ten percent off");
  await shows(row("Acceptance", "A2"), "total still adds.", "tested", "test/cart.test.js > adds");
  await shows(row("Acceptance", "A3"), "claimed", "QA: pass");
  await shows(
    region("Changed files").locator(".added"),
    "exports.discount",
    "takes ten percent off",
  );
  await shows(region("Timeline"), "Passed the Implement gate", "Closed, with every gate passed");
  for (const name of ["Acceptance", "Timeline"])
    expect(await region(name).innerText()).not.toMatch(
      /`|\*\*|<!--|artifact-written|spec-locked|handoff|handed-off/,
    );
  expect(await greenWords(sheet)).toEqual(expect.arrayContaining(["proven", "passed", "current"]));
  await expectAccessible(page);

  agent.project.write({ "src/other.js": "exports.other = 1;\n" });
  await shows(region("Conclusion"), "Other code");
  expect(await greenWords(region("Checks"))).toEqual([]);

  agent.project.edit("src/cart.js", "/ 100", "/ 99");
  await shows(region("Conclusion"), "no longer as they passed", "src/cart.js");
  expect(await gateStates()).toEqual(["passed", "passed", "outdated", "outdated", "outdated"]);
  // The PRD, the plan and the test cases speak of no code.
  expect(await greenWords(sheet)).toEqual(["passed", "passed", "current", "current"]);
  expect(await region("Changed files").innerText()).toContain("/ 100");
  await page.keyboard.press("Escape");
  await shows(region("Done"), "passed, changed since");
  expect(await greenWords(region("Done"))).toEqual([]);
});

test("lost, rewritten, flaky and already failing tests are each listed", async () => {
  const flips =
    'const fs = require("fs"), was = fs.existsSync("toggle");\n  was ? fs.rmSync("toggle") : fs.writeFileSync("toggle", "");\n  assert(was)';
  const agent = await withRealTests({
    "src/cart.js": `${cart}exports.fee = 1;\nexports.tax = 1;\n`,
    "test/fee.test.js": testFile({ "charges a fee": "assert.equal(cart.fee, 1)" }),
    "test/tax.test.js": testFile({ "adds tax": "assert.equal(cart.tax, 1)" }),
    "test/red.test.js": testFile({ "was never green": "assert.fail()" }),
    "test/flaky.test.js": testFile({ "comes and goes": flips }),
  });
  const { project } = agent;
  project.write({ ...discount, "src/cart.js": `${discount["src/cart.js"]}exports.fee = 2;\n` });
  project.edit("test/fee.test.js", "fee, 1", "fee, 2").remove("test/tax.test.js");
  await agent.follow(await agent.advance());
  const { page, region, row } = await openRequest(agent);
  await shows(region("Tests"), "1 lost", "1 rewritten", "1 already failing", "1 flaky");
  await shows(region("Tests"), "adds tax", "was never green", "comes and goes");
  await shows(row("Tests", "charges a fee").locator(".sides"), "cart.fee, 1", "cart.fee, 2");
  await shows(region("Conclusion"), "Not ready to merge", "1 test is lost");
  await shows(region("Agreed to by the user"), "adds tax");
  await shows(region("Changed files").locator("mark"), "2");
  expect(await greenWords(region("Checks"))).toEqual([]);
  await expectAccessible(page);
});

test("waived gates are not drawn as passed", async () => {
  const agent = await agentAt("plan");
  const waive = () => agent.advance("--allow-incomplete", "--reason", "the release is tonight");
  await waive();
  agent.code("// BUG");
  await waive();
  await waive();
  await agent.finish();
  const { region, gates, gateStates } = await openRequest(agent);
  await soon(gateStates).toEqual(["passed", "waived", "waived", "waived", "passed"]);
  expect(await greenWords(gates)).toEqual(["passed", "passed"]);
  await shows(region("Waived"), "the release is tonight");
  await shows(region("Conclusion"), "closed with waived gates");
  expect(await greenWords(region("Conclusion"))).toEqual([]);
});

test("an edit after a run, and an open CRITICAL finding, take the green away", async () => {
  const agent = await withRealTests();
  agent.project.write(discount);
  await agent.advance();
  await agent.until("qa");
  const { region, row, gateStates } = await openRequest(agent);
  await soon(() => greenWords(region("Checks"))).toEqual(["passed"]);
  agent.project.write({
    [agent.path("security-findings")]:
      "- [CRITICAL] src/cart.js:2 — a negative price is taken\n\nverdict: pass\n",
  });
  await shows(row("Evidence", "Security findings"), "open CRITICAL finding");
  expect(await greenWords(row("Evidence", "Security findings"))).toEqual([]);

  agent.code("// later");
  await shows(row("Evidence", "Code review"), "outdated", "src/cart.js");
  await shows(region("Changed files"), "// later");
  for (const name of ["Checks", "Acceptance", "Tests"])
    expect(await greenWords(region(name)), name).toEqual([]);
  expect(await gateStates()).toEqual(["passed", "passed", "outdated", "outdated", "ahead"]);
});

test("a running check shows as running, and a long log opens at its failure", async () => {
  const script =
    "until [ -f go ]; do sleep 0.1; done\nseq 400\necho 'Error: rounded twice'\nseq 400\nexit 1\n";
  const project = shop({ "test/run.sh": script, ".gitignore": "go\n" });
  const agent = await (await Agent.start(project)).until("implement");
  const { region, sheet } = await openRequest(agent);
  const advancing = agent.code().advance();
  try {
    await shows(region("Checks"), "test is running");
    await shows(sheet.locator("header").first(), "checking");
  } finally {
    project.write({ go: "" });
    await advancing;
  }
  const failure = region("Checks").locator("mark");
  await shows(failure, "rounded twice");
  const [line, log] = [
    await failure.boundingBox(),
    await region("Checks").locator("pre").boundingBox(),
  ];
  expect(line!.y).toBeGreaterThan(log!.y);
  expect(line!.y).toBeLessThan(log!.y + log!.height);
});

test("every changed file opens, and a 5,000-line diff is shown whole", async () => {
  const agent = await agentAt("implement");
  const lines = Array.from({ length: 5000 }, (_, n) => `export const price${n} = ${n};`);
  agent.project.write({ "src/a-prices.js": `${lines.join("\n")}\n` });
  for (let n = 10; n < 69; n++) agent.project.write({ [`src/part-${n}.js`]: `// part ${n}\n` });
  const { region } = await openRequest(agent);
  const change = region("Changed files");
  await soon(() => change.locator(".diff").first().locator(".added").count()).toBe(5000);
  await change.getByRole("button", { name: "Show 10 more" }).click();
  await change.getByText("src/part-68.js").click();
  await shows(change, "// part 68");
  agent.project.write({ "src/part-68.js": "// edited\n" });
  await shows(change, "// edited");
});

test("a review opens from Evidence, keeps its table's words whole, and no link in it leaves the request", async () => {
  const agent = await agentAt("review");
  const cells =
    "| Severity | Location | Description | Recommendation | Likelihood | Responsible | Resolution |";
  const links = `[the plan](tech-doc-${agent.rid}.md) [the source](../../src/cart.js) [below](#the-end) [web](https://example.invalid/)`;
  const review = `${links}\n\n<!-- fill this in -->\n\n${cells}\n${"|---".repeat(7)}|\n${cells}\n\n## The end\n\nverdict: pass\n`;
  agent.work({ "code-review": review });
  const { page, row, sheet } = await openRequest(agent, 390);
  const evidence = row("Evidence", "Code review");
  await evidence.getByText("Code review").click();
  const heading = evidence.getByRole("columnheader", { name: "Recommendation" });
  expect((await heading.boundingBox())!.height).toBeLessThan(35);
  expect(await evidence.innerText()).not.toContain("fill this in");
  expect(await sheet.locator(".drawer-body").evaluate((body) => body.scrollWidth)).toBe(390);
  await expectAccessible(page);

  const address = page.url();
  await evidence.getByText("below").click();
  await evidence.getByText("the source").click();
  expect(page.url()).toBe(address);
  expect(await evidence.getByText("web").getAttribute("target")).toBe("_blank");
  await evidence.getByText("the plan").click();
  await shows(sheet, "Linked document", "Scope");
  await page.keyboard.press("Escape");
  await soon(() => page.url()).toBe(address);
  await isGone(page.getByText("Linked document"));

  await page.reload();
  await shows(evidence, "Recommendation");
});
