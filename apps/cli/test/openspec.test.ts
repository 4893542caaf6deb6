import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repository, workspaceRoot } from "@peaks/testkit";
import { expect, test } from "vitest";

const manual = readFileSync(join(workspaceRoot, "docs/openspec.md"), "utf8");
const example = /```json\n(.*?)```/s.exec(manual)![1]!;

test("opting in leads to a scaffold, and skipping records nothing", async () => {
  const project = repository();
  const before = project.snapshot();
  expect(await project.ok("openspec", "opt-in", "--skip")).toMatchObject({ enabled: null });
  expect((await project.peaks("openspec", "opt-in", "--skip", "--never")).code).toBe("USAGE");
  await project.ok("openspec", "init");
  expect(project.snapshot()).toEqual(before);

  expect(await project.ok("openspec", "opt-in", "--never")).toEqual({
    enabled: false,
    sticky: true,
    ask: false,
  });
  const { nextActions } = await project.peaks("openspec", "opt-in", "--enable");
  expect(JSON.parse(project.read(".peaks/.peaks-openspec-opt-in.json")).enabled).toBe(true);
  expect((await project.follow(nextActions[0])).warnings).toEqual([expect.stringContaining("git")]);
  project.write({ "openspec/config.yaml": "schema: mine\n" });
  expect((await project.ok("openspec", "init", "--apply")).files).toEqual([]);
});

test("the manual's example is rendered, validated and archived", async () => {
  const project = repository({ "my plans/change.json": example });
  const plans = project.at("my plans");
  const preview = await plans.peaks("openspec", "render", "--request", "change.json");
  expect(project.has("openspec")).toBe(false);
  await plans.follow(preview.nextActions[0]);

  expect((await project.cli(["openspec", "list"])).stdout).toContain(
    "add-reset  in-progress  1/2 tasks",
  );
  expect((await project.cli(["openspec", "show", "add-reset"])).stdout).toContain(
    "auth: Password reset",
  );
  expect((await project.ok("openspec", "validate", "add-reset", "--strict")).valid).toBe(true);
  expect((await project.ok("openspec", "to-rd", "add-reset")).acceptance).toEqual([
    "A link works once, for an hour",
  ]);

  expect((await project.peaks("openspec", "archive", "add-reset", "--apply")).code).toBe(
    "OPENSPEC_INCOMPLETE",
  );
  const waived = await project.peaks(
    "openspec",
    "archive",
    "add-reset",
    "--allow-incomplete",
    "--reason",
    "it's done",
  );
  expect((await project.follow(waived.nextActions[0])).data.applied).toBe(true);
  expect(project.read("openspec/specs/auth/spec.md")).toContain("### Requirement: Password reset");
});

test("an invalid change exits 1 with its issues", async () => {
  const project = repository({ "openspec/changes/c/proposal.md": "" });
  expect(await project.peaks("openspec", "validate", "c")).toMatchObject({
    ok: false,
    data: { valid: false, issues: [{ level: "ERROR" }] },
  });
});
