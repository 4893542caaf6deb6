import { initRequest } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";

export const init: HandlerOf<typeof initRequest> = handler(
  initRequest,
  ({ path, existed, applied }) => [
    `${existed ? "Kept" : applied ? "Wrote" : "Would write"} ${path}`,
  ],
);
