import { start as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const start: HandlerOf<typeof run> = handler(run, (data) => [
  ...stepText(data),
  data.askOpenSpec && "  OpenSpec is optional. Mention it to the user at the end.",
]);
