// Sets the workspace up, then builds and runs one of the programs in tools/.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pnpm, root, setup } from "./workspace.mjs";

const [tool, ...args] = process.argv.slice(2);

setup();
pnpm(`--dir tools/${tool} exec tsup --config ../tsup.config.ts`);

const main = join(root, "tools", tool, "dist/main.cjs");
process.exitCode = spawnSync(process.execPath, [main, ...args], { stdio: "inherit" }).status ?? 1;
