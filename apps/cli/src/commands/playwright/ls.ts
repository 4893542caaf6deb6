import { listServers } from "@peaks/playwright-pool";
import { type Context, count } from "@peaks/runtime-fs";
import { type Reply, reply } from "../../shell/command.js";

export function ls(ctx: Context): Reply {
  return reply(listServers(ctx), ({ sessions }) => [
    `${count(sessions.length, "server")} running`,
    ...sessions.map(
      ({ url, browser, terminalId }) => `  ${url}  ${browser.padEnd(8)}  ${terminalId}`,
    ),
  ]);
}
