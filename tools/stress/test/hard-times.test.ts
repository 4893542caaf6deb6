import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import {
  agentAt,
  type Envelope,
  folder,
  type Project,
  peaksBin,
  run,
  unprivileged,
  workGroup,
} from "@peaks/testkit";
import { describe, expect, test } from "vitest";

const change = { changeId: "c", why: "Why.", whatChanges: ["It"], acceptanceCriteria: ["Works"] };
const block =
  "<!-- peaks-memory:start kind=rule -->\nRound once\nAt the end.\n<!-- peaks-memory:end -->\n";

/** A command for each kind of file that peaks writes, with the folder that it writes in. */
const writers = [
  ["advance", ".peaks/_runtime"],
  ["start Another", ".peaks/_runtime"],
  ["request transition cart --role rd --state blocked", ".peaks/_runtime"],
  ["session checkpoint", ".peaks/_runtime"],
  ["skill presence:set peaks-rd", ".peaks/_runtime"],
  ["sub-agent dispatch qa --prompt Try --request-id cart", ".peaks/_runtime"],
  ["memory add Second", ".peaks/memory"],
  ["memory extract --artifact .peaks/learnt.md --apply", ".peaks/memory"],
  ["work add g Another", ".work"],
  ["work claim g WD-01 DRAFT SPECIFYING", ".work"],
  ["sprint pause", ".gse"],
  ["openspec render --request .peaks/change.json --apply", "openspec"],
  ["standards init --apply", ".claude"],
  ["install --agent claude", ".claude"],
] as const;

const readers = ["resume", "next", "log", "memory search first", "work resume g", "sprint resume"];

/** A project with every kind of file, whose request `cart` is ready to pass its review. */
async function busyProject(): Promise<{ project: Project; session: string }> {
  const agent = (await agentAt("review", "--id", "cart")).work();
  const project = agent.project.withEnv({ HOME: folder().root }).write({
    ...workGroup("g", { "WD-01": "DRAFT" }),
    ".claude/settings.json": "{}\n",
    ".gse/status.yaml": "current_sprint: 1\n",
    ".peaks/change.json": JSON.stringify(change),
    ".peaks/learnt.md": block,
    ".git/info/exclude": ".claude\n",
    "openspec/config.yaml": "schema: spec-driven\n",
    "openspec/changes/old/proposal.md": "## Why\n\nOld.\n",
  });
  await project.ok("memory", "add", "First");
  return { project, session: (await project.ok("session", "info")).sessionRoot };
}

/** Runs a line with `--json` after some words of its own, which must start the CLI. */
async function through(
  project: Project,
  [program, ...start]: string[],
  line: string,
): Promise<Envelope> {
  const args = [...start, ...line.split(" "), "--json"];
  const { status, stdout, stderr } = await run(program!, args, {
    cwd: project.root,
    env: project.env,
  });
  expect(stderr, line).not.toMatch(/\n\s+at /);
  const envelope = JSON.parse(stdout);
  expect(status, line).toBe(envelope.ok ? 0 : 1);
  return envelope;
}

/** The text of each file. A refused command may leave an empty folder. */
function files(project: Project): [string, string][] {
  return Object.entries(project.snapshot()).filter(
    ([path, text]) => text || /\.(tmp|lock)$/.test(path),
  );
}

async function refusesAllWrites(project: Project, start: string[], code: string): Promise<void> {
  const before = files(project);
  for (const [line] of writers) {
    const message = expect.stringMatching(/^Cannot write \S+: /);
    expect(await through(project, start, line), line).toMatchObject({ code, message });
  }
  for (const line of readers) expect((await through(project, start, line)).ok, line).toBe(true);
  expect(files(project)).toEqual(before);
}

describe.skipIf(process.platform === "win32")("writing fails clearly and changes nothing", () => {
  // A size limit fails writes at the same point as a full disk, and needs no privileges.
  test("on a full disk", async () => {
    const { project } = await busyProject();
    const limited = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, peaksBin];
    await refusesAllWrites(project, limited, "DISK_FULL");
    for (const [line] of writers) await project.ok(...line.split(" "));
  });

  test("where the output is sent to a full disk", async () => {
    const { status, stderr } = await folder().shell("ulimit -f 0; peaks resume > briefing.txt");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^peaks: .*output was lost.*\n$/)]);
  });

  test("in a read-only folder", async () => {
    const { project } = await busyProject();
    const start = [process.execPath, ...unprivileged(project)];
    execFileSync("chmod", ["-R", "a-w", project.root]);
    await refusesAllWrites(project, start, "READ_ONLY").finally(() =>
      execFileSync("chmod", ["-R", "u+w", project.root]),
    );
  });

  test("where a folder is a link out of the project", async () => {
    const { project } = await busyProject();
    const outside = folder();
    for (const [line, place] of writers) {
      const [inside, moved] = [join(project.root, place), join(outside.root, "moved")];
      fs.renameSync(inside, moved);
      fs.symlinkSync(moved, inside);
      const before = outside.snapshot();
      expect((await project.peaks(...line.split(" "))).code, line).toBe("OUTSIDE_PROJECT");
      // These two write caches.
      for (const reader of ["memory search first", "work resume g"])
        await project.cli(reader.split(" "));
      expect(outside.snapshot(), line).toEqual(before);
      fs.rmSync(inside);
      fs.renameSync(moved, inside);
    }
  });
});

test("a 100 MB document is named and kept, within 48 MB of heap", async () => {
  const { project, session } = await busyProject();
  const capped = [process.execPath, "--max-old-space-size=48", peaksBin];
  const checkpoint = (await project.ok("session", "checkpoint")).path;
  const documents = {
    [`${session}/rd/requests/cart.md`]: [
      "resume",
      "advance",
      "log",
      "doctor",
      "request lint cart --role rd",
    ],
    [`${session}/rd/code-review-cart.md`]: ["next", "advance"],
    [`${session}/ledger/cart.json`]: ["resume", "advance"],
    [checkpoint]: ["resume", "session resume"],
    ".peaks/_runtime/session.json": ["session info"],
    ".peaks/config.json": ["advance", "doctor"],
    ".peaks/learnt.md": ["memory extract --artifact .peaks/learnt.md --apply"],
    ".peaks/memory/first.md": ["memory search first", "project memories"],
    ".work/g/WD-01.md": ["work resume g", "work claim g WD-01 DRAFT SPECIFYING"],
    ".gse/status.yaml": ["sprint resume", "sprint pause"],
    "openspec/changes/old/proposal.md": ["openspec show old", "openspec validate old"],
    ".claude/settings.json": ["install --agent claude"],
  };
  for (const [path, lines] of Object.entries(documents)) {
    const file = join(project.root, path);
    const { size } = fs.statSync(file);
    fs.truncateSync(file, 100_000_000);
    for (const line of lines) {
      const answer = JSON.stringify(await through(project, capped, line));
      expect.soft(answer, line).toContain(`${path} is over the 5 MB limit`);
      expect(fs.statSync(file).size, line).toBe(100_000_000);
    }
    fs.truncateSync(file, size);
  }
  expect((await project.ok("advance")).step.id).toBe("qa");
});
