import { start as run } from "@peaks/workflow";
import { type HandlerOf, handler } from "../../shell/command.js";
import { stepText } from "./step-text.js";

export const start: HandlerOf<typeof run> = handler(run, (data) =>
  stepText(data).toSpliced(-1, 0, ...(data.projectScan ? [`  stack ${data.projectScan}`] : [])),
);
