// Loaded before a program, this reports the program's peak memory as it exits.
import { writeSync } from "node:fs";

process.on("exit", () => writeSync(2, `\npeak-kb ${process.resourceUsage().maxRSS}\n`));
