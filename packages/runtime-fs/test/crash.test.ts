import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, run } from "@peaks/testkit";
import { expect, test } from "vitest";
import { updateText } from "../src/update.js";

const built = new URL("../dist/index.js", import.meta.url);
const script = (body: string) => [
  "--input-type=module",
  "-e",
  `import * as fs from "${built}"; const root = process.cwd(); ${body}`,
];
const SIZE = 3_000_000;

test("kill -9 during a write leaves the old file or the new, and the lock clears by itself", async () => {
  const forever = script(
    `for (let n = 0; ; n++) { await fs.updateText(root, "big", () => "ab"[n % 2].repeat(${SIZE})); console.log(n); }`,
  );
  const victims = [3, 7, 11, 17].map(async (delay) => {
    const project = folder();
    const child = spawn(process.execPath, forever, { cwd: project.root });
    await once(child.stdout, "data");
    await sleep(delay);
    child.kill("SIGKILL");
    await once(child, "exit");
    expect(["a", "b"].map((letter) => letter.repeat(SIZE)).includes(project.read("big"))).toBe(
      true,
    );
    await updateText(project.root, "big", () => "next");
    expect([project.read("big"), project.has("big.lock")]).toEqual(["next", false]);
  });
  await Promise.all(victims);
});

test("a write that runs out of room says so and keeps the old file", async () => {
  const project = folder({ doc: "old" });
  const write = script(
    `try { fs.writeText(root, "doc", "x".repeat(${SIZE})); } catch (error) { console.log(error.code); }`,
  );
  const { stdout } = await run(
    "sh",
    ["-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, ...write],
    { cwd: project.root },
  );
  expect([stdout, project.snapshot()]).toEqual(["DISK_FULL\n", { doc: "old" }]);
});
