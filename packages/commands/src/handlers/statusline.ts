import { statusline } from "@peaks/agents";
import { handler } from "../handler.js";

export const show = handler(
  (ctx, { project }: { project?: string }) =>
    statusline(ctx, { input: ctx.input(), pinned: project !== undefined }),
  ({ line }) => [line || false],
);
