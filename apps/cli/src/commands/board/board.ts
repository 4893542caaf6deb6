import { join } from "node:path";
import { startBoard } from "@peaks/board";
import type { Context } from "@peaks/runtime-fs";
import { type Reply, reply } from "../../shell/command.js";

/** Replies once the board is listening. The open server then keeps the process alive. */
export async function serve(ctx: Context, args: { port?: number }): Promise<Reply> {
  const { url, port } = await startBoard(ctx, {
    port: args.port,
    assets: join(__dirname, "board"),
  });
  return reply({ data: { url, port } }, () => [`The board is at ${url}`, "Stop it with Ctrl+C."]);
}
