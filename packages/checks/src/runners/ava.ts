import { narrowToFiles } from "./narrow.js";
import { readOwnReport } from "./own-report.js";
import { type Runner, withFlags, without } from "./runner.js";

export const ava: Runner = {
  name: "ava",
  script: /\/ava\/(entrypoints\/)?cli\.m?js$/,
  rewrite({ args, plugin }) {
    if (args.some((arg) => /^(debug|reset-cache|--(help|version))$/.test(arg))) return undefined;
    const kept = without(args, /^(-[wu]|--(watch|update-snapshots|fail-fast))$/);
    return { args: withFlags(kept, "--no-fail-fast"), load: plugin("avaListener") };
  },
  narrow: narrowToFiles,
  read: readOwnReport,
  noTests: /Couldn.t find any files to test/,
};
