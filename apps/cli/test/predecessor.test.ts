import { Agent, type Files, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

// Workspaces in the shape that peaks-loop leaves: numbered files, shared names and no seals.

const S = ".peaks/_runtime/2026-03-04-session-0a0b0c";

function document(role: string, state: string, body = ""): Files {
  const created = new Date(Date.now() + 3_600_000).toISOString();
  const text = `# ${role.toUpperCase()} Request Gift-Wrap\n\n- type: feature\n${body}\n## Status\n\n- created: ${created}\n- state: ${state}`;
  return { [`${S}/${role}/requests/001-gift-wrap.md`]: text };
}

const specified = {
  ".peaks/_runtime/session.json":
    '{"sessionId": "2026-03-04-session-0a0b0c", "projectRoot": "/elsewhere"}',
  [`${S}/session.json`]: '{"outerSessionId": "gone", "mode": "full-auto"}',
  ...document(
    "prd",
    "handed-off",
    "## Goals\n- Wrap gifts.\n## Acceptance criteria\n- It costs 200.\n- It is optional.\n",
  ),
};
const implemented = {
  ...specified,
  ...document("rd", "implemented"),
  ...document("qa", "draft"),
  [`${S}/rd/tech-doc.md`]: "# Tech doc\nAdd a fee.",
  [`${S}/qa/test-cases/Gift-Wrap.md`]: "A1 and A2, by hand.",
};
const handedOver = {
  ...implemented,
  ...document("rd", "qa-handoff"),
  [`${S}/rd/code-review.md`]: "# Code review Gift-Wrap\nsrc/cart.js. HIGH: none.",
  [`${S}/audit/security.md`]: "No input in cart.js.\nverdict: pass",
  [`${S}/audit/perf.md`]: "One addition in cart.js.\nverdict: pass",
};
const returned = {
  ...handedOver,
  ...document("qa", "verdict-issued"),
  [`${S}/qa/test-reports/Gift-Wrap.md`]: "The fee is wrong.\nverdict: return-to-rd",
  [`${S}/qa/security-findings.md`]: "None.",
  [`${S}/qa/performance-findings.md`]: "None.",
};

test.each([
  [{ kind: "resume", gate: "B", point: "rd-planning" }, specified],
  [{ kind: "in-flight", state: "implemented" }, implemented],
  [{ kind: "resume", gate: "C", point: "qa-validation" }, handedOver],
  [{ kind: "resume", gate: "D", point: "rd-repair" }, returned],
])("a workspace at %j is believed, and carried on to done", async (expected, files) => {
  const project = shop().write(files);
  expect(await project.ok("resume")).toMatchObject({ ...expected, requestId: "Gift-Wrap" });
  const agent = new Agent(project, await project.ok("resume", "--accept", "--mode", "full-auto"));
  if (files !== specified) agent.code();
  if (files === handedOver) {
    expect((await project.peaks("resume")).warnings.join()).toMatch(
      /No verdict line in .*code-review.md.*no seals/,
    );
    const refusal = await agent.work().advance();
    expect(refusal.data.missing).toMatchObject([{ path: `${S}/rd/code-review.md` }]);
    project.edit(`${S}/rd/code-review.md`, /$/, "\nverdict: pass");
  }
  expect(await agent.finish()).toBe("passed");
  expect(project.has(`${S}/rd/requests/Gift-Wrap.md`)).toBe(files === specified);
  expect(project.read(agent.step.handoff)).toContain("src/cart.js (modified)");
});

test("its test command cannot be swapped either", async () => {
  const project = shop().write({
    ...implemented,
    ".peaks/config.json": '{"checks": {"test": "true"}}',
  });
  const agent = new Agent(project, await project.ok("resume", "--accept", "--mode", "full-auto"));
  agent.source = ".peaks/config.json";
  expect((await agent.work().advance()).code).toBe("CONFIRMATION_REQUIRED");
});

test("with no commit older than the request, the rules that need a base are skipped aloud", async () => {
  const project = shop().write(implemented);
  for (const role of ["prd", "rd", "qa"])
    project.edit(`${S}/${role}/requests/001-gift-wrap.md`, /created: \d+/, "created: 2001");
  const agent = new Agent(project, await project.ok("resume", "--accept", "--mode", "full-auto"));
  expect(await agent.work().advance()).toMatchObject({
    ok: true,
    warnings: [expect.stringContaining("skipped")],
  });
});

test("its handoff ends the request as unverified", async () => {
  const project = shop().write({
    ...returned,
    [`${S}/txt/handoff.md`]: "# Handoff Gift-Wrap\nShipped.",
  });
  expect(await project.ok("resume")).toMatchObject({
    kind: "complete",
    gate: "E",
    outcome: "unverified",
  });
});
