import { startBoard } from "@peaks/board";
import type { CliContext, Reply } from "../command.js";
import { reply } from "../command.js";

/** Replies once the board is listening. The open server then keeps the process alive. */
export async function serve(ctx: CliContext, args: { port?: number }): Promise<Reply> {
  const { url, port } = await startBoard(ctx, { port: args.port, assets: ctx.assets.board });
  return reply({ data: { url, port } }, () => [`The board is at ${url}`, "Stop it with Ctrl+C."]);
}
