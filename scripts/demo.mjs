// Plays an agent that takes a feature through the built CLI, on a copy of the example project.
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundle, root } from "./workspace.mjs";

const review = (text) => `${text}\n\nverdict: pass\n`;

const documents = {
  plan: "Add `discount(cents, percent)` beside `total`, rounding to a whole cent.\n",
  "test-cases": "- A1: `takes ten percent off`\n- A2: `refuses more than 100%`\n",
  "code-review": review("cart.js is one pure function, with a test for each acceptance item."),
  "security-review": review("cart.js checks the range of the percentage; there is no other input."),
  "perf-baseline": review("cart.js does one multiplication."),
  "test-report": review("- A1: pass, it gave 900\n- A2: pass, it threw a RangeError"),
  "security-findings": review("A negative percentage is refused too."),
  "performance-findings": review("Constant time."),
};

const tests = `import assert from "node:assert/strict";
import { test } from "node:test";
import { discount } from "../src/cart.js";

test("takes ten percent off", () => assert.equal(discount(1000, 10), 900));
test("refuses more than 100%", () => assert.throws(() => discount(1000, 101), RangeError));
`;

const source = `
export function discount(cents, percent) {
  if (percent < 0 || percent > 100) throw new RangeError("percent must be 0 to 100");
  return Math.round((cents * (100 - percent)) / 100);
}
`;

function play(project) {
  const env = { ...process.env, PEAKS_OUTER_SESSION_ID: "first window" };
  const say = (text) => console.log(`\n# ${text}`);
  const peaks = (args, expected = 0) => {
    console.log(`\n$ peaks ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
    const { status } = spawnSync(process.execPath, [bundle, ...args], {
      cwd: project,
      env,
      stdio: "inherit",
    });
    if (status !== expected) throw new Error(`peaks exited with ${status}, not ${expected}.`);
  };
  const filesDue = () => {
    const output = execFileSync(process.execPath, [bundle, "next", "--json"], {
      cwd: project,
      env,
    });
    return JSON.parse(output).data.step.write.filter(({ required }) => required);
  };
  const writeDocuments = () => {
    for (const { evidence, path } of filesDue())
      writeFileSync(join(project, path), documents[evidence]);
  };

  peaks(["start", "Add a discount", "--mode", "full-auto"]);
  say("The agent fills in the PRD, then plans.");
  const prd = join(project, filesDue()[0].path);
  const criteria = "- A1: 10% off 1000 cents is 900.\n- A2: A percentage over 100 is refused.";
  writeFileSync(
    prd,
    readFileSync(prd, "utf8")
      .replace(/- A1: <.*/, criteria)
      .replace(/^- <.*/m, "- Shops can discount a total."),
  );
  peaks(["advance"]);
  writeDocuments();
  peaks(["advance"]);

  say('It writes an empty function and a test that only calls it. The suite is green: "done".');
  const [cart, test] = ["src/cart.js", "test/discount.test.js"].map((path) => join(project, path));
  const original = readFileSync(cart, "utf8");
  writeFileSync(cart, `${original}\nexport function discount() {}\n`);
  writeFileSync(test, tests.replace(/=> assert.*/g, "=> void discount(1000, 10));"));
  peaks(["prove"], 1);
  peaks(["advance"], 1);
  say("It writes the real code and tests. peaks takes the change away, and sees them fail.");
  writeFileSync(test, tests);
  writeFileSync(cart, original + source);
  peaks(["prove"]);
  peaks(["advance"]);
  writeDocuments();
  peaks(["advance"]);

  say("It changes the code after the reviews, and hopes that nobody notices.");
  appendFileSync(join(project, "src/cart.js"), "\nexport const MAX_PERCENT = 100;\n");
  peaks(["advance"], 1);
  peaks(["pause", "--note", "Added MAX_PERCENT after the reviews"]);

  say("The window closes. A new one knows nothing, and asks.");
  env.PEAKS_OUTER_SESSION_ID = "second window";
  peaks(["resume"]);
  peaks(["resume", "--accept", "--mode", "full-auto"]);
  say("It reviews the code as it stands, then tests the acceptance items.");
  for (const { path } of filesDue())
    appendFileSync(join(project, path), "\nMAX_PERCENT is only a constant.\n");
  peaks(["advance"]);
  writeDocuments();
  peaks(["advance"]);
}

export function demo() {
  const project = mkdtempSync(join(tmpdir(), "peaks-demo-"));
  const identity = [
    "-c",
    "user.name=demo",
    "-c",
    "user.email=demo@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: project, stdio: "pipe" });
  try {
    cpSync(join(root, "fixtures/cart"), project, { recursive: true });
    git("init", "--initial-branch=main");
    git("add", "--all");
    git("commit", "--no-verify", "--message", "Add the cart");
    play(project);
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}
