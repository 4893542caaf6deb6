import { filesUnder, splitPaths } from "./narrow.js";
import { readOwnReport } from "./own-report.js";
import { type Runner, without } from "./runner.js";

export const tape: Runner = {
  name: "tape",
  script: /\/tape\/bin\/tape$/,
  rewrite: ({ args, plugin }) => ({
    args: ["-r", plugin("tapeListener"), ...without(args, /^--no-only$/)],
  }),
  narrow(args, cwd, only) {
    const { flags, files } = splitPaths(args, cwd, only);
    // A script may name one file that loads the others, and then only that one can run them.
    return files.length === filesUnder(cwd, only).length ? [...flags, ...files] : args;
  },
  read: readOwnReport,
};
