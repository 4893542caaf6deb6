import { shop } from "@peaks/testkit";
import { expect, test } from "vitest";
import { stress } from "../src/stress.js";
import { lostWrites, tornFiles } from "../src/verify.js";

test("twelve processes lose nothing while some of them are killed", async () => {
  const project = shop();
  const { attempts, faults } = await stress(project, process.env.SEED ?? "1", 80);
  expect(Object.values(faults).flat()).toEqual([]);
  expect(attempts.some(({ killed }) => killed)).toBe(true);

  // The same checks do notice a loss.
  project.write({ ".peaks/memory/index.json": '{"hot": {' });
  expect(await tornFiles(project)).toEqual([expect.stringContaining("index.json is torn")]);
  expect(await lostWrites(attempts)).toContainEqual(expect.stringContaining("index.json lacks"));
}, 300_000);
