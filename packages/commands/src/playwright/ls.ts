import { listServers } from "@peaks/playwright-pool";
import type { Context } from "@peaks/runtime-fs";
import { count } from "@peaks/text";
import type { Reply } from "../command.js";
import { reply } from "../command.js";

export function ls(ctx: Context): Reply {
  return reply(listServers(ctx), ({ sessions }) => [
    `${count(sessions.length, "server")} running`,
    ...sessions.map(
      ({ url, browser, terminalId }) => `  ${url}  ${browser.padEnd(8)}  ${terminalId}`,
    ),
  ]);
}
