// The program that compares a change with its base.
import { supervise } from "@peaks/checks/running";
import { performComparison } from "../comparison.js";
import { discarded } from "../scratch/place.js";

supervise(
  (job, place) =>
    performComparison(job, place).catch((error) => {
      if (place.isStopped()) return { status: "interrupted" };
      throw error;
    }),
  discarded,
);
