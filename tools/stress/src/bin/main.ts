import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { errorMessage } from "@peaks/runtime-fs";
import { newSeed, Project, shopFiles } from "@peaks/testkit/drive";
import { kinds } from "../operations.js";
import type { Attempt } from "../storm.js";
import { stress } from "../stress.js";

const RECOVERY_LIMIT_MS = 10_000;

function row(name: string, attempts: Attempt[]): string {
  const count = (key: "ok" | "killed"): number => attempts.filter((each) => each[key]).length;
  const refused = attempts.length - count("ok") - count("killed");
  return `| ${[name, attempts.length, count("ok"), refused, count("killed")].join(" | ")} |`;
}

async function main(): Promise<void> {
  const { seed, operations } = parseArgs({
    options: {
      operations: { type: "string", default: "1000" },
      seed: { type: "string", default: newSeed() },
    },
  }).values;
  if (!/^[1-9]\d*$/.test(operations)) throw new Error("--operations takes a number, 1 or more.");
  const shop = new Project(realpathSync(mkdtempSync(join(tmpdir(), "peaks-stress-"))));
  shop.write(shopFiles).git("init", "--quiet", "--initial-branch=main");
  shop.commit();
  console.log(`Seed ${seed}, in ${shop.root}.\n`);
  const { attempts, retries, leftovers, faults } = await stress(shop, seed, Number(operations));

  console.log("| Operation | Issued | Acknowledged | Refused | Killed |\n|---|--:|--:|--:|--:|");
  for (const name of Object.keys(kinds))
    console.log(
      row(
        name,
        attempts.filter(({ kind }) => kind === name),
      ),
    );
  console.log(`${row("**All**", attempts)}\n${row("The killed ones, again", retries)}\n`);

  console.log(`- Dead locks and temporary files left for doctor: ${leftovers.length}`);
  const slow = retries.filter(({ ms }) => ms > RECOVERY_LIMIT_MS).map(({ kind }) => kind);
  for (const [name, found] of Object.entries({ ...faults, "Retries over 10 seconds": slow })) {
    console.log([`- ${name}: ${found.length}`, ...found.slice(0, 10)].join("\n  - "));
    if (found.length > 0) process.exitCode = 1;
  }
  if (!process.exitCode) rmSync(shop.root, { recursive: true, maxRetries: 3 });
}

main().catch((error) => {
  console.error(errorMessage(error));
  process.exitCode = 1;
});
