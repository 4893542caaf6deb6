import { abandon as run } from "@peaks/workflow";
import type { HandlerOf } from "../command.js";
import { handler } from "../command.js";
import { stepText } from "./step-text.js";

export const abandon: HandlerOf<typeof run> = handler(run, stepText);
