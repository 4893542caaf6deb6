import { initRequest } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";

export const init: HandlerOf<typeof initRequest> = handler(
  initRequest,
  ({ path, existed, applied }) => [
    `${existed ? "Kept" : applied ? "Wrote" : "Would write"} ${path}`,
  ],
);
