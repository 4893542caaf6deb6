// `npm start` shows peaks at work. `npm start -- <args>` runs it in the caller's folder.
import { spawnSync } from "node:child_process";
import { demo } from "./demo.mjs";
import { bundle, setup } from "./workspace.mjs";

setup();

const args = process.argv.slice(2);
if (args.length === 0) demo();
else {
  const options = { cwd: process.env.INIT_CWD, stdio: "inherit" };
  process.exitCode = spawnSync(process.execPath, [bundle, ...args], options).status ?? 1;
}
