import { resolve } from "node:path";
import type { StartOptions } from "@peaks/playwright-pool";
import { startServer } from "@peaks/playwright-pool";
import type { CliContext, Reply } from "../command.js";
import { reply } from "../command.js";

export async function start(ctx: CliContext, args: StartOptions): Promise<Reply> {
  const typed = (path?: string): string | undefined => (path ? resolve(ctx.cwd, path) : undefined);
  const paths = {
    userDataDir: typed(args.userDataDir),
    executablePath: typed(args.executablePath),
  };
  return reply(await startServer(ctx, { ...args, ...paths }), (data) => [
    `${data.reused ? "Already listening" : "Listening"} on ${data.url}`,
    `  terminal  ${data.terminalId}`,
    `  profile   ${data.userDataDir} (${data.browser})`,
    `  client    ${JSON.stringify({ mcpServers: data.mcpServers })}`,
  ]);
}
