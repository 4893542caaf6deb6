import { pathToFileURL } from "node:url";
import { readOwnReport } from "./own-report.js";
import { type Runner, without } from "./runner.js";

export const nodeTest: Runner = {
  name: "node --test",
  rewrite({ args, plugin }) {
    const count = (flag: RegExp): number => args.filter((arg) => flag.test(arg)).length;
    const [reporters, destinations] = [
      count(/^--test-reporter(=|$)/),
      count(/^--test-reporter-destination/),
    ];
    // Node pairs reporters with destinations in order, and lets only a lone reporter go without one.
    const toStdout = "--test-reporter-destination=stdout";
    const flags = [
      `--require=${plugin("nodeChild")}`,
      `--test-reporter=${pathToFileURL(plugin("nodeReporter"))}`,
      toStdout,
      ...(reporters === 0 ? ["--test-reporter=spec"] : []),
      ...(destinations === 0 ? [toStdout] : []),
    ];
    return { args: [...flags, ...without(args, /^--watch$/)] };
  },
  read: readOwnReport,
  noTests: /^Could not find '/m,
};
