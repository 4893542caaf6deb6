import { folder, repository } from "@peaks/testkit";
import { expect, test } from "vitest";

const block = (title: string) =>
  `<!-- peaks-memory:start kind=lesson -->\n${title}\nWhy.\n<!-- peaks-memory:end -->\n`;

test("a note is added, found, shown and forgotten", async () => {
  const app = folder();
  const title = "Money: integer cents";
  const { name } = await app.ok("memory", "add", title, "--kind", "rule", "--body", "- Round once");
  expect((await app.ok("memory", "search", "rounding")).results).toEqual([
    { name, title, kind: "rule", snippet: "- Round once" },
  ]);
  expect((await app.cli(["project", "memories"])).stdout).toContain(`rule (1)\n  ${title}`);
  expect((await app.ok("memory", "show", name)).body).toBe("- Round once");
  await app.ok("memory", "forget", name);
  const refusal = await app.peaks("memory", "show", name);
  expect((await app.follow(refusal.nextActions[0])).data.results).toEqual([]);
});

test("a preview of several documents prints the command that applies it", async () => {
  const docs = repository({ "docs/a b.md": block("A"), "docs/c.md": block("C") }).at("docs");
  const { nextActions } = await docs.peaks("memory", "extract", "--artifact", "a b.md", "c.md");
  expect((await docs.follow(nextActions[0])).data.writtenFiles).toHaveLength(2);
});

test("twelve extracts at once leave a complete index", async () => {
  const files = Array.from({ length: 12 }, (_, n) => [
    `${n}.md`,
    block(`Fact ${n}`) + block("All"),
  ]);
  const app = folder(Object.fromEntries(files));
  await Promise.all(
    files.map(([file = ""]) => app.ok("memory", "extract", "--artifact", file, "--apply")),
  );
  expect(JSON.parse(app.read(".peaks/memory/index.json")).hot.lesson).toHaveLength(13);
  const { stdout } = await app.cli(["project", "memories", "--budget", "150", "--json"]);
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(600);
});

test("what one request learns, the next one on the subject is shown", async () => {
  const app = repository({ "README.md": "# Shop\n" });
  const start = (title: string) => ["start", title, "--type", "docs", "--mode", "full-auto"];
  const first = await app.ok(...start("Describe webhooks"));
  expect(first.memories).toBeUndefined();
  const prd = Object.keys(app.snapshot()).find((path) => /prd\/requests\/.*md$/.test(path)) ?? "";
  const lesson = block("Webhooks arrive twice");
  app.write({
    "README.md": "# Shop\n\nWebhooks may repeat.\n",
    [prd]: `${app.read(prd)}\n${lesson}${lesson}<!-- peaks-memory:start -->\n`,
  });
  let last = await app.follow(first.step.command);
  while (last.ok && last.data.step.command) last = await app.follow(last.data.step.command);
  expect(last.warnings).toContainEqual(expect.stringContaining("it has no end marker"));
  const extract = last.nextActions.find((action) => action.includes("memory extract"));
  expect((await app.follow(extract)).data.extractedCount).toBe(1);

  expect((await app.cli(start("Retry a webhook"))).stdout).toContain(
    "Remember: Webhooks arrive twice",
  );
  expect((await app.ok(...start("Describe prices"))).memories).toBeUndefined();
});

test("the index stays ignored on a branch from before the first note", async () => {
  const app = repository({ "a.txt": "" });
  app.git("branch", "older");
  await app.ok("memory", "add", "Round once", "--body", "At the end.");
  app.commit();
  app.git("switch", "older");
  expect([app.has(".peaks/memory/index.json"), app.git("status", "--porcelain")]).toEqual([
    true,
    "",
  ]);
});
