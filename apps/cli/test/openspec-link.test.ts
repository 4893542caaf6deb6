import { type Envelope, type Project, pinSource, repository } from "@peaks/testkit";
import { expect, test } from "vitest";

const CHANGE = "openspec/changes/add-double";
const DELTA = `${CHANGE}/specs/maths/spec.md`;

const description = {
  changeId: "add-double",
  why: "People double numbers by hand.",
  whatChanges: ["A double function"],
  acceptanceCriteria: ["double(2) is 4"],
  tasks: [
    { heading: "Code", todos: ["Write double"] },
    { heading: "Manual", todos: ["Describe double"] },
  ],
  deltas: [
    {
      capability: "maths",
      added: [
        {
          name: "Doubling",
          text: "It SHALL double numbers.",
          // biome-ignore lint/suspicious/noThenProperty: a scenario's own word
          scenarios: [{ name: "Two", when: "given 2", then: "it gives 4" }],
        },
      ],
    },
  ],
};

async function withChange(): Promise<Project> {
  const project = repository({
    "package.json": JSON.stringify({ scripts: { test: "sh test.sh" } }),
    "maths.js": "exports.half = (n) => n / 2;\n",
    "test.sh": pinSource,
    ".gitignore": "pinned\n",
    "README.md": "# Maths\n",
    "change.json": JSON.stringify(description),
  });
  await project.ok("openspec", "render", "--request", "change.json", "--apply");
  return project;
}

const start = (project: Project, id: string, ...flags: string[]) =>
  project.peaks("start", id, "--mode", "full-auto", "--change-id", "add-double", ...flags);
const archive = (project: Project) => project.peaks("openspec", "archive", "add-double", "--apply");
const tickAll = (project: Project) => project.edit(`${CHANGE}/tasks.md`, /\[ \]/g, "[x]");

const EVIDENCE = `## Approach
Add double beside half, and try it with a few numbers.

## Scope
- maths.js

## Results
- A1: pass, double(2) gave 4 when called from node

verdict: pass
`;

/** Writes the documents that a step asks for. */
function write(project: Project, { data }: Envelope): void {
  for (const { path, evidence, required } of data.step.write) {
    if (required)
      project.write({ [path]: `# ${evidence}\n\nThe ${evidence} of double.\n\n${EVIDENCE}` });
  }
}

test("a change goes from render through a linked request to the archive", async () => {
  const project = await withChange();
  const advance = async ({ data }: Envelope, to: string) => {
    const result = await project.follow(data.step.command);
    expect(result.data.step?.id, JSON.stringify(result)).toBe(to);
    return result;
  };
  const refusedWhile = async (path: string, from: string, to: string, { data }: Envelope) => {
    const sound = project.read(path);
    expect(await project.edit(path, from, to).follow(data.step.command)).toMatchObject({
      code: "PREREQUISITES_MISSING",
      data: { problems: [{ path }] },
    });
    project.write({ [path]: sound });
  };

  const prd = await start(project, "double");
  expect(project.read(prd.data.step.write[0].path)).toMatch(
    /A double function.*A1: double\(2\) is 4/s,
  );
  await refusedWhile(DELTA, "#### Scenario", "Scenario", prd);
  const plan = await advance(prd, "plan");
  write(project, plan);
  const implement = await advance(plan, "implement");
  tickAll(project).edit("maths.js", /$/, "exports.double = (n) => n * 2;\n");
  const review = await advance(implement, "review");
  write(project, review);
  const qa = await advance(review, "qa");
  write(project, qa);

  expect(await archive(project)).toMatchObject({
    code: "OPENSPEC_INCOMPLETE",
    data: { unfinished: ["double"] },
  });
  await refusedWhile(DELTA, "#### Scenario", "Scenario", qa);
  const done = await advance(qa, "done");
  const offered = done.nextActions.find((command) => command.includes("openspec archive"));
  expect(project.read(done.data.step.handoff)).toContain(offered);
  expect((await project.follow(offered)).data.specsUpdated).toEqual([
    "openspec/specs/maths/spec.md",
  ]);
  expect((await project.peaks("workflow", "verify-pipeline", "--rid", "double")).ok).toBe(true);
});

test("a section is a request's whole scope, and an unknown one starts nothing", async () => {
  const project = await withChange();
  expect((await start(project, "x", "--section", "3")).code).toBe("OPENSPEC_SECTION_NOT_FOUND");
  expect((await project.peaks("start", "x", "--section", "1")).code).toBe("USAGE");
  expect((await project.peaks("start", "x", "--change-id", "other")).code).toBe(
    "OPENSPEC_CHANGE_NOT_FOUND",
  );
  expect(project.has(".peaks")).toBe(false);
  const prd = project.read((await start(project, "x", "--section", "2")).data.step.write[0].path);
  expect(prd).toContain("Describe double");
  expect(prd).not.toContain("Write double");
});

test("a change without acceptance items holds development back", async () => {
  const project = await withChange();
  const { data } = await start(project, "x");
  project.edit(`${CHANGE}/proposal.md`, "Acceptance Criteria", "Notes");
  project.write({ [DELTA]: "## REMOVED Requirements\n### Requirement: Halving\n" });
  expect((await project.follow(data.step.command)).data.problems).toMatchObject([
    { message: expect.stringContaining("no acceptance items") },
  ]);
});

test("an abandoned request holds the archive back until another passes in its place", async () => {
  const project = tickAll(await withChange());
  await start(project, "first");
  await project.ok("abandon", "--rid", "first", "--reason", "wrong approach");
  const refused = await archive(project);
  expect(refused.data.unfinished).toEqual(["first"]);
  expect((await project.follow(refused.nextActions[0])).ok).toBe(true);

  const { data } = await start(project, "second", "--type", "docs");
  await project.edit("README.md", /$/, "It doubles.\n").follow(data.step.command);
  expect((await archive(project)).ok).toBe(true);
});

test("start mentions the opt-in question until it is answered", async () => {
  const project = repository();
  const question = "peaks openspec opt-in";
  expect((await project.peaks("start", "one")).nextActions).toContain(question);
  await project.follow(`${question} --never`);
  expect((await project.peaks("start", "two")).nextActions).not.toContain(question);
});

test("a linked request in another worktree holds the archive back", async () => {
  const project = await withChange();
  tickAll(project);
  project.write({ ".gitignore": "side\n" }).commit();
  project.git("worktree", "add", "side");
  await start(project.at("side"), "double");
  const refused = await archive(project);
  expect(refused).toMatchObject({ code: "OPENSPEC_INCOMPLETE", data: { unfinished: ["double"] } });
  expect((await project.follow(refused.nextActions[0]!)).data.requestId).toBe("double");
});
