import { acceptResume } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const accept: HandlerOf<typeof acceptResume> = handler(acceptResume, (data) =>
  data.step ? stepText(data) : [],
);
