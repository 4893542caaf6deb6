import { folder } from "@peaks/testkit";
import { expect, test } from "vitest";
import { logTail, runCheck } from "../src/run.js";

test("a 3-second check times out at a limit of 1 and passes at 10", async () => {
  const runs = await Promise.all([1, 10].map((limit) => runCheck(folder(), "sleep 3", limit)));
  expect(runs.map(({ status }) => status)).toEqual(["timed-out", "passed"]);
});

test.each([
  ["exit 3", "failed"],
  ["kill -9 $$", "failed"],
  ["no-such-program --now", "not-found"],
  ["test ! -t 0 && ! read line", "passed"],
])("%s is %s", async (command, status) => {
  expect((await runCheck(folder(), command, 10)).status).toBe(status);
});

test("the log is bounded, plain and free of secrets", async () => {
  const command = `yes noise | head -c 3000000; printf '\\033[31mhttps://ci:s3cret@example.com\\n'`;
  const { log } = await runCheck(folder(), command, 30);
  expect(log.length).toBeLessThanOrEqual(200_000);
  expect(logTail(log)).toMatch(/^(noise\n){24}https:\/\/ci:\[REDACTED\]@example.com$/);
});
