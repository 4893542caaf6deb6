import { resolve } from "node:path";
import type { StartOptions, StopOptions } from "@peaks/playwright-pool";
import { listServers, startServer, stopServers } from "@peaks/playwright-pool";
import { count } from "@peaks/text";
import type { CliContext, Handler, Reply } from "../handler.js";
import { handler, reply, usageError } from "../handler.js";

export async function start(ctx: CliContext, args: StartOptions): Promise<Reply> {
  const { userDataDir, executablePath } = args;
  const typed = (path?: string): string | undefined => (path ? resolve(ctx.cwd, path) : undefined);
  const paths = { userDataDir: typed(userDataDir), executablePath: typed(executablePath) };
  return reply(await startServer(ctx, { ...args, ...paths }), (data) => [
    `${data.reused ? "Already listening" : "Listening"} on ${data.url}`,
    `  terminal  ${data.terminalId}`,
    `  profile   ${data.isolated ? "in memory" : data.userDataDir} (${data.browser})`,
    `  client    ${JSON.stringify({ mcpServers: data.mcpServers })}`,
  ]);
}

export const ls: Handler<object> = handler(listServers, ({ sessions }) => [
  `${count(sessions.length, "server")} running`,
  ...sessions.map(
    ({ url, browser, terminalId }) => `  ${url}  ${browser.padEnd(8)}  ${terminalId}`,
  ),
]);

export async function stop(ctx: CliContext, args: StopOptions): Promise<Reply> {
  if (args.all && args.terminal) throw usageError("Give --terminal or --all.", "playwright stop");
  return reply(await stopServers(ctx, args), ({ stopped, cleared }) => [
    stopped.length === 0 && "No server was running.",
    ...stopped.map((id) => `Stopped ${id}.`),
    ...cleared.map((id) => `Cleared the record of ${id}, whose server had ended.`),
  ]);
}
