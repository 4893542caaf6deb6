import { next as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const next: HandlerOf<typeof run> = handler(run, stepText);
