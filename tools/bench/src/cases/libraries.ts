import { aggregateVerdict } from "@peaks/gates";
import { parseDocument } from "@peaks/gates/documents";
import { readStatus } from "@peaks/git";
import { searchMemories } from "@peaks/memory";
import { listServers } from "@peaks/playwright-pool";
import { detectResume } from "@peaks/resume";
import { updateText } from "@peaks/runtime-fs";
import { scanProject } from "@peaks/scan";
import { parseLines, redact } from "@peaks/text";
import { analyze, groupStatus } from "@peaks/work";
import { advance } from "@peaks/workflow";
import type { Case } from "../case.js";
import { times, unit } from "../generate.js";
import * as scenes from "../scenes.js";

/** A pure function of an input that is made beforehand, of 100 items for each step of scale. */
function pure<T>(
  line: string,
  make: (count: number) => T,
  run: (input: T) => unknown,
  shows: Case["shows"] = (scale) => `${100 * scale}\n`,
): Case {
  const call: Case["call"] = (_, scale) => run.bind(undefined, make(100 * scale));
  return { line, scene: scenes.sprinting, call, shows };
}

function repeated(line: string): (count: number) => string {
  return (count) => `${line}\n`.repeat(count);
}

export const libraryCases: Case[] = [
  {
    line: "detectResume()",
    scene: scenes.sealed,
    call: (ctx) => () => detectResume({ project: ctx.root }),
    shows: /"step":"qa".*"requestId":"cart"/,
  },
  {
    line: "advance()",
    scene: scenes.atReview,
    call: (ctx) => () => advance(ctx, { rid: "cart" }),
    shows: '"step":{"id":"qa"',
  },
  {
    line: "readStatus()",
    scene: scenes.sealed,
    call: (ctx) => () => readStatus(ctx),
    shows: "src/cart.js",
  },
  {
    line: "scanProject()",
    scene: scenes.untouched,
    call: (ctx) => () => scanProject(ctx),
    shows: /"componentLibraries":\[[^\]]*antd/,
  },
  {
    line: "searchMemories()",
    note: "no cache",
    scene: scenes.remembering,
    call: (ctx) => () => searchMemories(ctx, "zeppelin"),
    shows: '"results":[{"name":"note-0"',
  },
  {
    line: "groupStatus()",
    scene: scenes.grouped,
    call: (ctx) => () => groupStatus(ctx, "billing"),
    shows: (scale) => `"total":${unit.definitions * scale},`,
  },
  {
    line: "listServers()",
    scene: scenes.sealed,
    call: (ctx) => () => listServers(ctx),
    shows: '"sessions":[]',
  },
  {
    line: "updateText()",
    scene: scenes.sprinting,
    call: (ctx) => () => updateText(ctx.root, ".gse/backlog.yaml", (text) => `${text}# edited\n`),
    shows: "true",
  },
  pure(
    "redact()",
    repeated("The mirror is https://ci:hunter2@example.com/shop, by the design token."),
    (text) =>
      redact(text)
        .split("\n")
        .filter((line) => line && !line.includes("hunter2")).length,
  ),
  pure(
    "parseLines()",
    repeated("- **Note:** some `code` <!-- and a comment -->"),
    (text) => parseLines(text.trim()).length,
  ),
  pure(
    "parseDocument()",
    (count) =>
      `# RD Request cart\n${repeated("## Status\n\n- state: running")(count)}- state: qa-handoff\n`,
    (text) => parseDocument("rd", text).state,
    "qa-handoff",
  ),
  pure(
    "aggregateVerdict()",
    (count) =>
      times(count, (line) => ({
        severity: "HIGH" as const,
        file: "cart.js",
        line,
        hint: "Rounds twice",
      })),
    (findings) =>
      aggregateVerdict({ security: { verdict: "warn", violations: findings } }).reasons.length,
  ),
  pure(
    "analyze()",
    (count) =>
      times(count, (index) => ({ id: `n${index}`, needs: index ? [`n${index - 1}`] : [] })),
    (nodes) => analyze(nodes).order.length,
  ),
];
