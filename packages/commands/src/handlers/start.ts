import { start as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const start: HandlerOf<typeof run> = handler(run, (data) => [
  ...stepText(data),
  data.askOpenSpec &&
    "  OpenSpec is a question for the user, at the end. The work does not wait for it.",
]);
