import { narrowToFiles } from "./narrow.js";
import { type Runner, without } from "./runner.js";

const runsNoTests =
  /^(build|config|debug|dump-config|help|list|plugin|repl|replay|report|versions?|-[hv]|--(help|versions?))$/;

/** The `tap` package. Its `read` is kept apart, as that needs a large parser. */
export const nodeTap: Omit<Runner, "read"> = {
  name: "tap",
  script: /\/tap\/(bin\/run\.js|dist\/esm\/run\.mjs)$/,
  rewrite({ args, report }) {
    // With `-` it only formats what another program prints.
    if (runsNoTests.test(args[0] ?? "") || args.includes("-")) return undefined;
    const kept = without(args, /^(-[bnw]|--(bail|changed|watch))$/, /^(-o|--output-file)$/);
    return { args: [...kept, "--no-bail", `--output-file=${report}`] };
  },
  narrow: (args, cwd, only) => narrowToFiles(args[0] === "run" ? args.slice(1) : args, cwd, only),
  noTests: /No valid test files found|Reading TAP data from stdin/,
};
