import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { folder, type Project, repository } from "@peaks/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { ownName } from "../src/holder.js";
import { findLeftovers } from "../src/leftovers.js";
import { withLock } from "../src/lock.js";

const LOCK = ".peaks/a.lock";
const onLinux = process.platform === "linux";
const take = (project: Project) => withLock(project.root, ".peaks/a", () => "taken");
const age = (project: Project) => utimesSync(join(project.root, LOCK), 1, 1);

/** A project with a lock that this holder has not renewed for years. */
function heldBy(holder: string): Project {
  const project = folder();
  mkdirSync(join(project.root, LOCK, holder), { recursive: true });
  age(project);
  return project;
}

const built = new URL("../dist/index.js", import.meta.url);
const hold = `import { withLock } from "${built}";
  await withLock(process.cwd(), ".peaks/a", () => {
    console.log(process.pid);
    return new Promise(() => setTimeout(process.exit, 60_000));
  });`;

/** Starts a holder whose parent never collects it, so that a kill leaves a zombie. Gives its pid. */
async function startHolder(project: Project): Promise<number> {
  const line = '"$0" --input-type=module -e "$1" & exec sleep 60';
  const parent = spawn("sh", ["-c", line, process.execPath, hold], { cwd: project.root });
  const pid = Number(String(await once(parent.stdout, "data")));
  onTestFinished(() => {
    process.kill(pid, "SIGKILL");
    parent.kill();
  });
  return pid;
}

test.runIf(onLinux)("a suspended holder keeps its lock, and a zombie loses it", async () => {
  const project = folder();
  const pid = await startHolder(project);
  process.kill(pid, "SIGSTOP");
  age(project);
  const waiter = take(project);
  expect(await Promise.race([waiter, sleep(500, "waiting")])).toBe("waiting");
  expect(findLeftovers(project.root)).toEqual([]);
  process.kill(pid, "SIGKILL");
  expect(await waiter).toBe("taken");
});

test.runIf(onLinux).for([
  ["an earlier process with this pid", ownName().replace(/-\d+-/, "-1-")],
  ["this pid in another sandbox", ownName().replace(/\d+@/, "1@")],
  ["this pid on another host", ownName().replace(/@.*/, "@elsewhere")],
] as const)("the unrenewed lock of %s is taken", async ([, holder]) => {
  const project = heldBy(holder);
  expect(findLeftovers(project.root)).toEqual([LOCK]);
  expect([await take(project), project.has(LOCK)]).toEqual(["taken", false]);
});

test("a holder that cannot be seen keeps a lock that it renews", () => {
  const project = heldBy("7--@elsewhere");
  utimesSync(join(project.root, LOCK), new Date(), new Date());
  expect(findLeftovers(project.root)).toEqual([]);
});

test("LOCKED names the holder", async () => {
  const project = heldBy(ownName());
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const waiter = take(project);
  vi.setSystemTime(Date.now() + 61_000);
  await expect(waiter).rejects.toMatchObject({
    code: "LOCKED",
    message: expect.stringContaining(`Process ${process.pid} on `),
  });
});

test("a holder whose lock has passed to another leaves it there", async () => {
  const project = folder();
  await withLock(project.root, ".peaks/a", () => {
    project.remove(LOCK);
    mkdirSync(join(project.root, LOCK, "7--@elsewhere"), { recursive: true });
  });
  expect(readdirSync(join(project.root, LOCK))).toEqual(["7--@elsewhere"]);
});

test("a lock that was touched while it was held is still released", async () => {
  const project = folder();
  await withLock(project.root, ".peaks/a", () => {
    age(project);
    return sleep(1200);
  });
  expect(project.has(LOCK)).toBe(false);
});

test("git does not see a lock", async () => {
  const project = repository();
  const status = () => project.git("status", "--porcelain");
  expect(await withLock(project.root, "a", status)).toBe("");
});
