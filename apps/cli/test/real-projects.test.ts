import { cpSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Agent, folder, type Project, testWith, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";

const returned = {
  "test-report": "- A1: pass\n- A2: fail — 101 is accepted\n\nverdict: return-to-rd\n",
};

function copyOf(fixture: string): Project {
  const project = folder();
  cpSync(join(workspaceRoot, "fixtures", fixture), project.root, { recursive: true });
  project.git("init");
  project.commit();
  return project;
}

async function checksRun(agent: Agent): Promise<string[]> {
  const { entries } = await agent.project.ok("log", "--rid", agent.rid);
  return entries
    .filter((entry: any) => entry.kind === "check")
    .map((entry: any) => entry.text.replace(/ in .*/, ""));
}

const naming = (first: string, second: string) => ({
  "test-cases": `- A1: \`${first}\`\n- A2: \`${second}\`\n`,
});

test("a vitest project is refactored, with coverage, through one repair cycle", async () => {
  const project = copyOf("cart-vitest");
  mkdirSync(join(project.root, "node_modules/@vitest"), { recursive: true });
  for (const name of ["vitest", "@vitest/coverage-v8"]) {
    symlinkSync(
      realpathSync(join(workspaceRoot, "node_modules", name)),
      join(project.root, "node_modules", name),
    );
  }
  mkdirSync(join(project.root, "node_modules/.bin"));
  symlinkSync("../vitest/vitest.mjs", join(project.root, "node_modules/.bin/vitest"));

  const agent = (await (await Agent.start(project, "--type", "refactor")).until("plan")).work(
    naming("cart.test.js", "money.test.js"),
  );
  expect((await agent.advance("--confirm")).code).toBe("COVERAGE_LOW");
  project.edit(
    "test/cart.test.js",
    /$/,
    'test("a negative line", () => expect(() => total([-1])).toThrow());\n',
  );
  await agent.advance("--confirm");
  await agent.until("review");
  const log = project.read(
    agent.path("prd").replace(/prd\/.*/, `proof/logs/${agent.rid}-test.log`),
  );
  expect(log).toMatch(/Test Files +2 passed/);

  await (await agent.until("qa")).work(returned).advance();
  expect(await agent.finish()).toBe("passed");
  expect(await checksRun(agent)).toEqual([
    "coverage passed",
    "coverage passed",
    "test passed",
    "test passed",
  ]);
}, 300_000);

testWith("pytest")(
  "a Python project goes from start to handoff through one repair cycle",
  async () => {
    const project = copyOf("cart-python");
    const agent = await (await Agent.start(project)).until("plan");
    await agent.work(naming("test_discount", "test_total")).advance();
    agent.source = "cart.py";
    project.edit(
      "test_cart.py",
      /$/,
      "\n\ndef test_discount():\n    assert cart.discount(1000, 10) == 900\n",
    );
    expect((await agent.advance()).data.problems[0].message).toContain(
      "has no attribute 'discount'",
    );
    await agent
      .code("\n\ndef discount(cents, percent):\n    return cents * (100 - percent) // 100")
      .advance();
    await (await agent.until("qa")).work(returned).advance();
    project.edit(
      "cart.py",
      "    return cents *",
      "    assert 0 <= percent <= 100\n    return cents *",
    );
    await agent.advance();
    expect(await agent.finish()).toBe("passed");
    expect(await checksRun(agent)).toEqual(["test failed", "test passed", "test passed"]);
    expect(project.read(agent.step.handoff)).not.toContain("pycache");
  },
  300_000,
);
