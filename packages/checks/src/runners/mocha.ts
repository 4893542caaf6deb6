import { namePattern, splitPaths } from "./narrow.js";
import { readOwnReport } from "./own-report.js";
import { type Runner, withFlags, without } from "./runner.js";

export const mocha: Runner = {
  name: "mocha",
  script: /\/mocha\/bin\/_?mocha(\.c?js)?$/,
  rewrite({ args, plugin }) {
    if (args.some((arg) => /^(init|-[hV]|--(help|version|list-\w+))$/.test(arg))) return undefined;
    const kept = without(args, /^(-[wb]|--(watch|bail|forbid-only))$/, /^(-R|--reporter)$/);
    // A `.only` would silence every other file, and bailing would hide the later failures.
    const flags = ["--no-watch", "--no-bail", "--forbid-only"];
    return { args: withFlags(kept, ...flags, "--reporter", plugin("mochaReporter")) };
  },
  narrow(args, cwd, only) {
    const { flags, files } = splitPaths(args, cwd, only);
    const hasFilter = flags.some((arg) => /^(-[gf]|--f?grep)/.test(arg));
    const names = only.names && !hasFilter ? ["--grep", namePattern(only.names)] : [];
    return files.length > 0 ? withFlags(flags, ...names, ...files) : undefined;
  },
  read: readOwnReport,
  noTests: /No test files found/,
};
