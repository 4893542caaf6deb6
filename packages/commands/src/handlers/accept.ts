import { nameSome } from "@peaks/text";
import { acceptResume } from "@peaks/workflow";
import { type HandlerOf, handler } from "../handler.js";
import { stepText } from "../step-text.js";

export const accept: HandlerOf<typeof acceptResume> = handler(acceptResume, (data) =>
  data.step
    ? [data.brought && `Brought its code: ${nameSome(data.brought)}`, ...stepText(data)]
    : [],
);
