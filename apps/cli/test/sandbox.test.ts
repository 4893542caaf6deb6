import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Agent, folder, shop } from "@peaks/testkit";
import { expect, test } from "vitest";

test("git never reads from a pipe, which Node cannot close in Codex's sandbox", async () => {
  const git = execFileSync("sh", ["-c", "command -v git"]).toString().trim();
  const bin = folder({
    git: `#!/bin/sh\nif [ -p /dev/stdin ] || [ -S /dev/stdin ]; then exit 99; fi\nexec "${git}" "$@"\n`,
  });
  chmodSync(join(bin.root, "git"), 0o755);
  const project = shop().withEnv({ PATH: `${bin.root}:${process.env.PATH}` });
  const agent = await (await Agent.start(project)).until("implement");
  symlinkSync("cart.js", join(project.root, "src/link.js"));
  expect((await agent.code().project.ok("resume")).changedFiles).toHaveLength(2);
  expect(await agent.finish()).toBe("passed");
  expect((await project.ok("pause", "--commit")).committed).toEqual(["."]);
});
