import { readOwnReport } from "./own-report.js";
import { type Runner, withFlags, without } from "./runner.js";

export const mocha: Runner = {
  name: "mocha",
  script: /\/mocha\/bin\/_?mocha(\.c?js)?$/,
  rewrite({ args, plugin }) {
    if (args.some((arg) => /^(init|-[hV]|--(help|version|list-\w+))$/.test(arg))) return undefined;
    const kept = without(without(args, /^(-w|--watch)$/), /^(-R|--reporter)$/, true);
    return { args: withFlags(kept, "--no-watch", "--reporter", plugin("mochaReporter")) };
  },
  read: readOwnReport,
  noTests: /No test files found/,
};
