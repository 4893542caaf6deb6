import manifest from "../package.json" with { type: "json" };
import { execute } from "./shell/execute.js";
import { print } from "./shell/output.js";
import { table } from "./table.js";

const argv = process.argv.slice(2);

if (argv.length === 1 && argv[0] === "--version") print(1, `${manifest.version}\n`);
else if (argv[0] === "--get-yargs-completions") {
  import("./shell/complete.js").then(({ complete }) => {
    for (const word of complete(table, argv.slice(2), process.env.SHELL)) print(1, `${word}\n`);
  });
} else {
  execute(table, argv).then((status) => {
    process.exitCode = status;
  });
}
