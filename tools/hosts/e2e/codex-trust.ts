import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Project } from "@peaks/testkit";
import { CODEX } from "./drivers.js";

/** Does what /hooks does on Codex's screen: records the hash of each hook that Codex lists. */
export async function trustCodexHooks({ root, env }: Project): Promise<void> {
  const server = spawn(process.execPath, [CODEX, "app-server"], {
    cwd: root,
    env,
    stdio: ["pipe", "pipe", "ignore"],
  });
  for (const message of [
    { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [root] } },
  ])
    server.stdin.write(`${JSON.stringify(message)}\n`);
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(
        `${env.HOME}/.codex/config.toml`,
        `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
      );
    server.stdin.end();
  }
}
