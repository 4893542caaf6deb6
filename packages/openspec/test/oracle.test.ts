import { type Files, folder, type Project } from "@peaks/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { archiveChange } from "../src/archive.js";
import { validateChange } from "../src/validate.js";
import { generatedSample } from "./generated.js";
import { openspec, verdicts } from "./oracle.js";
import { changeFiles, doubtful, invalid, type Sample, sound, unmergeable } from "./samples.js";

const generated = Object.fromEntries(
  fc.sample(generatedSample, 150).map((sample, index) => [`seeded-${index}`, sample]),
);
const waiver = { allowIncomplete: true, reason: "OpenSpec's --yes does the same" };

const filesOf = (samples: Record<string, Sample>): Files =>
  Object.assign({}, ...Object.entries(samples).map(([id, sample]) => changeFiles(id, sample)));

const tree = (project: Project) => project.at("openspec").snapshot();

test.each([false, true])("valid agrees with OpenSpec (strict: %s)", async (strict) => {
  const samples = { ...sound, ...doubtful, ...invalid, ...unmergeable, ...generated };
  const project = folder(filesOf(samples));
  const ours = Object.fromEntries(
    Object.keys(samples).map((id) => [id, validateChange(project, id, { strict }).data.valid]),
  );
  expect(ours).toEqual(await verdicts(project, strict));
  for (const id in { ...sound, ...unmergeable }) expect(ours[id], id).toBe(true);
  for (const id in doubtful) expect(ours[id], id).toBe(!strict);
  for (const id in invalid) expect(ours[id], id).toBe(false);
});

test("an archive leaves the same files as OpenSpec's", async () => {
  const trial = folder(filesOf(generated));
  const samples = { ...sound, ...doubtful };
  for (const [id, sample] of Object.entries(generated)) {
    if (await archiveChange(trial, id, waiver).catch(() => false)) samples[id] = sample;
  }
  expect(Object.keys(samples).length).toBeGreaterThan(50);
  // One change holds every delta, each as a nested capability, so that the oracle runs once.
  const files: Files = Object.assign(
    {},
    ...Object.entries(samples).map(([id, { spec, delta }]) =>
      changeFiles("all", { spec, delta }, `area/${id}`),
    ),
    changeFiles("all", { spec: null, files: sound.retired!.files }),
  );
  const [ours, theirs] = [folder(files), folder(files)];
  const { data } = await archiveChange(ours, "all", { apply: true });
  const { archive } = await openspec(theirs, "archive", "all", "--yes");
  expect(tree(ours)).toEqual(tree(theirs));
  expect(data.totals).toEqual(archive.totals);
});

test.each(["2020-01-02-dated", "no-deltas"])("%s is archived as OpenSpec does it", async (id) => {
  const files = changeFiles(id, invalid[id] ?? sound["skip-specs"]!);
  const [ours, theirs] = [folder(files), folder(files)];
  await archiveChange(ours, id, { apply: true });
  await openspec(theirs, "archive", id, "--yes");
  expect(ours.has(`openspec/changes/${id}`)).toBe(false);
  expect(tree(ours)).toEqual(tree(theirs));
});

test.each(Object.keys(unmergeable))("%s: validate warns, and both archives refuse", async (id) => {
  const project = folder(changeFiles(id, unmergeable[id]!));
  const before = project.snapshot();
  expect(validateChange(project, id).warnings).toEqual([
    expect.stringContaining("Archive would refuse"),
  ]);
  await expect(archiveChange(project, id, { apply: true, ...waiver })).rejects.toMatchObject({
    code: "OPENSPEC_ARCHIVE_REFUSED",
  });
  expect(project.snapshot()).toEqual(before);
  expect((await openspec(project, "archive", id, "--yes")).status[0].code).toMatch(
    /^archive_spec_/,
  );
});
