import { Agent, evidenceText, fillPrd, folder, type Project, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

const scratch = (): Project => shop().withEnv({ HOME: folder().root });

async function runbook(): Promise<{ commands: string[] }[]> {
  return (await folder().ok("skill", "runbook", "peaks-solo")).sections;
}

/** Runs a runbook line in a real shell, from outside the project. */
async function runLine(project: Project, line: string, variables: Record<string, string>) {
  const [command, redirect] = line.split(" > ");
  const rest = `--project ${project.root} --json${redirect ? ` > ${redirect} && cat ${redirect}` : ""}`;
  const { status, stdout, stderr } = await folder()
    .withEnv({ ...project.env, ...variables })
    .shell(`${command} ${rest}`);
  expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
  return JSON.parse(stdout).data;
}

test("the short runbook takes a feature to its handoff, line by line", async () => {
  const project = scratch();
  const variables = { TITLE: "Add discount", RID: "discount", HANDOFF: "" };
  const [short] = await runbook();
  for (const line of short!.commands) {
    const data = await runLine(project, line, variables);
    if (data.step?.handoff) variables.HANDOFF = data.step.handoff;
    else if (data.step) new Agent(project, data).work();
  }
  expect(short!.commands).toHaveLength(8);
  expect(await project.ok("resume")).toMatchObject({ kind: "complete", outcome: "passed" });
});

test.each([false, true])(
  "the long runbook works line by line (with OpenSpec: %s)",
  async (openspec) => {
    const project = scratch();
    if (openspec) {
      const change = {
        changeId: "add-discount",
        why: "Shoppers expect discounts, and the cart cannot give any so far.",
        whatChanges: ["Totals"],
        acceptanceCriteria: ["900"],
        tasks: [{ heading: "Cart", doneItems: ["Discount"] }],
      };
      const request = `${folder({ "change.json": JSON.stringify(change) }).root}/change.json`;
      await project.ok("openspec", "init", "--apply");
      await project.ok("openspec", "render", "--request", request, "--apply");
    }
    const S = (await project.ok("workspace", "init")).sessionRoot;
    const variables = {
      ...{ RID: "login", CID: openspec ? "add-discount" : "login", BATCH: "b1", TEXT: "Try it" },
      ...{ DAG: `${folder().root}/dag.json`, MODULE: "cart", FILE: "src/cart.js" },
      ...{ PRD: `${S}/prd/requests/login.md`, RD: `${S}/rd/requests/login.md` },
      ...{ QA: `${S}/qa/requests/login.md`, HANDOFF: `${S}/txt/handoff.md` },
    };
    const reviews = (...names: string[]) =>
      Object.fromEntries(names.map((name) => [`${S}/${name}.md`, evidenceText("review")]));
    const workBefore: Record<string, () => Record<string, string>> = {
      "request lint": () => ({ [variables.PRD]: fillPrd(project.read(variables.PRD)) }),
      "--state implemented": () => ({
        [`${S}/rd/tech-doc.md`]: evidenceText("plan"),
        [`${S}/qa/test-cases/login.md`]: evidenceText("test-cases"),
        "src/cart.js": "export const total = 2;\n",
      }),
      "slice check": () => reviews("rd/code-review", "rd/security-review", "rd/perf-baseline"),
      "--state verdict-issued": () => ({
        [`${S}/qa/test-reports/login.md`]: evidenceText("test-report"),
        ...reviews("qa/security-findings", "qa/performance-findings"),
      }),
      "memory extract": () => ({ [variables.HANDOFF]: "Logging in works.\n" }),
    };
    const [, long] = await runbook();
    expect(long!.commands).toHaveLength(41);
    for (const line of long!.commands) {
      for (const [words, files] of Object.entries(workBefore))
        if (line.includes(words)) project.write(files());
      if (openspec || !line.includes("openspec")) await runLine(project, line, variables);
    }
    expect(await project.ok("resume")).toMatchObject({ kind: "complete", outcome: "passed" });
  },
);

test("skill doctor passes what is shipped, and names each line that would not run", async () => {
  const project = scratch();
  await project.ok("install", "--no-hooks");
  expect((await project.ok("skill", "doctor")).checks).toHaveLength(18);
  const path = ".agents/skills/peaks-qa/SKILL.md";
  const lines =
    "`peaks advnce` `peaks next --fast` `peaks start x --type huge` `peaks start x --type <type>`";
  project.write({ [path]: `${project.read(path)}${lines}` });
  const { ok, data } = await project.peaks("skill", "doctor");
  const faults = data.checks
    .filter((check: any) => !check.ok)
    .flatMap((check: any) => check.message.split("\n"));
  expect([ok, ...faults]).toEqual([
    false,
    ...["advnce", "fast", "huge"].map((word) => expect.stringMatching(`^${path}:\\d+: .*${word}`)),
  ]);
});
