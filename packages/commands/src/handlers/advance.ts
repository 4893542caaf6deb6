import { advance as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const advance: HandlerOf<typeof run> = handler(run, stepText);
