import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Agent, type Project, peaksBin } from "@peaks/testkit/drive";
import { times } from "./generate.js";
import { type Bench, median } from "./measure.js";
import { type Cell, ratioRows } from "./report.js";
import { untouched } from "./scenes.js";
import type { Stage } from "./stage.js";

export const syncHead =
  "| `sync`, by requests on the remote | 10 | 2,000 | Budget |\n|---|--:|--:|--:|";

const RUNS = 31;

/** Puts copies of the two requests that a remote has in their place. One in twenty is open. */
function multiply(remote: Project, count: number): void {
  const ref = remote.git("for-each-ref", "--format=%(refname)", "refs/peaks/");
  const [closed = [], open = []] = ["model-closed", "model-open"].map((id) => {
    const name = remote
      .git("ls-tree", "--name-only", ref)
      .split("\n")
      .find((each) => each.includes(id));
    return [id, name ?? "", remote.git("show", `${ref}:${name}`)];
  });
  const files = times(count, (index) => {
    const [id = "", ...parts] = index % 20 === 0 ? open : closed;
    const [name, text = ""] = parts.map((part) => part.replaceAll(id, `request-${index}`));
    return `M 100644 inline ${name}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  });
  const input = `commit ${ref}\ncommitter bench <> 0 +0000\ndata 0\nfrom ${ref}^0\ndeleteall\n${files.join("")}`;
  execFileSync("git", ["fast-import", "--quiet"], { cwd: remote.root, env: remote.env, input });
}

/** A clone with one open request, whose remote has `count` of other clones'. */
async function teamOf(stage: Stage, count: number): Promise<Project> {
  const origin = await stage.enter(untouched);
  const [remote, author, clone] = ["remote", "author", "clone"].map((name) =>
    origin.at(`../${name}-${count}`),
  );
  assert(remote && author && clone);
  origin.git("clone", "--quiet", "--bare", ".", remote.root);
  for (const { root } of [author, clone])
    origin.git("clone", "--quiet", `file://${remote.root}`, root);
  await (await Agent.start(author, "--id", "model-closed")).finish();
  await (await Agent.start(author, "--id", "model-open")).until("review");
  await author.ok("sync");
  multiply(remote, count);
  await Agent.start(clone, "--id", "own");
  return clone;
}

async function figures({ stopwatch, emptyScript }: Bench, clone: Project): Promise<number[]> {
  const { root: cwd, env } = clone;
  const time = async (...args: string[]): Promise<number> => {
    const { ms, status, stdout } = await stopwatch.time({ args, cwd, env });
    assert.equal(status, 0, stdout);
    return ms;
  };
  const first = await time(peaksBin, "sync");
  const [empty = [], started = [], quiet = [], fetches = [], resumes = [], news = []]: number[][] =
    [];
  await time(peaksBin, "sync");
  for (let run = 0; run < RUNS; run++) {
    empty.push(await time(emptyScript));
    started.push(await time(peaksBin, "--version"));
    quiet.push(await time(peaksBin, "sync"));
    fetches.push(
      (await stopwatch.time({ program: "git", args: ["fetch", "--quiet"], cwd, env })).ms,
    );
    resumes.push(await time(peaksBin, "resume"));
  }
  for (let run = 0; run < 5; run++) {
    await clone.ok("pause", "--note", `news ${run}`);
    news.push(await time(peaksBin, "sync"));
  }
  const others = [median(news), first, median(resumes)].map((ms) => ms / median(empty));
  return [(median(quiet) - median(started)) / median(fetches), ...others];
}

const rows: [name: string, budget?: number][] = [
  ["With nothing new, above start-up, in bare `git fetch`es", 2],
  ["With one request to send, in empty scripts"],
  ["The first in a new clone, likewise"],
  ["`resume` after it, likewise"],
];

export async function syncRows(bench: Bench, small: Stage): Promise<Cell[][]> {
  const columns = [
    await figures(bench, await teamOf(small, 10)),
    await figures(bench, await teamOf(small, 2000)),
  ];
  return ratioRows(rows, columns);
}
