import { type Case, hook } from "../case.js";
import { unit } from "../generate.js";
import * as scenes from "../scenes.js";
import type { Scene } from "../stage.js";

const TOOL_CALLS = /^\.peaks\/_runtime\/tool-calls\//;

/** A window whose hooks have run before. */
const working: Scene = {
  after: scenes.sealed,
  play: (project) => project.cli(["hook", "post-tool-use"], "{}"),
};

const atOnce = { small: 1.5, large: 1.5 };
const read = { small: 2.5, large: 4.5 };
const write = { small: 4, large: 5 };
const lookUp = { small: 2, large: 5 };

const steps = [
  ["prd", scenes.atPrd, '"step":{"id":"plan"'],
  ["plan", scenes.atPlan, '"step":{"id":"implement"'],
  ["implement", scenes.atImplement, '"step":{"id":"review"'],
  ["review", scenes.atReview, '"step":{"id":"qa"'],
  ["qa", scenes.atQa, '"outcome":"passed"'],
] as const;

const groups = [
  [undefined, scenes.grouped],
  ["YAML anchors", scenes.groupedWithAnchors],
] as const;

const searches = [
  ["second call", scenes.searched, "zeppelin invoice"],
  ["long notes", scenes.searchedLong, "zeppelin invoice"],
  ["Chinese notes", scenes.searchedChinese, "飞艇的发票"],
] as const;

/** The calls that have a time budget. */
export const budgetCases: Case[] = [
  { line: "--version", scene: scenes.sealed, plain: true, shows: /^\d+\.\d+/, budget: atOnce },
  { line: "session info", scene: scenes.sealed, shows: '"sessionId":"', budget: atOnce },
  {
    ...hook("session-start"),
    note: "session-start, not a peaks project",
    scene: scenes.foreign,
    shows: "",
    budget: atOnce,
  },
  {
    ...hook("post-tool-use"),
    note: "post-tool-use, not a peaks project",
    scene: scenes.foreign,
    shows: "",
    budget: atOnce,
  },
  { ...hook("post-tool-use"), scene: working, shows: "", writes: TOOL_CALLS, budget: atOnce },
  { ...hook("stop"), note: "stop, nothing open", scene: scenes.closed, shows: "", budget: atOnce },
  {
    line: "statusline",
    scene: scenes.sealed,
    repeated: true,
    input: "{}",
    plain: true,
    shows: /cart.*qa.*full-auto/,
    budget: atOnce,
  },
  {
    line: "resume",
    scene: scenes.sealed,
    shows: /"step":"qa".*"staleArtifacts":\[\].*"requestId":"cart"/,
    budget: read,
  },
  { line: "next", scene: scenes.sealed, shows: '"step":{"id":"qa"', budget: read },
  {
    line: 'start "Add a discount" --mode full-auto',
    scene: scenes.seasoned,
    shows: '"step":{"id":"prd"',
    writes: /project-scan\.md$/,
    budget: { small: 4, large: 8 },
  },
  ...steps.map(([note, scene, shows]) => ({ line: "advance", note, scene, shows, budget: write })),
  {
    line: "request transition cart --role rd --state qa-handoff",
    scene: scenes.atReview,
    shows: '"state":"qa-handoff"',
    budget: write,
  },
  {
    line: 'session checkpoint --current-plan "QA is next"',
    scene: scenes.sealed,
    shows: "/checkpoints/",
    budget: write,
  },
  ...groups.map(([note, scene]) => ({
    line: "work resume billing",
    note,
    scene,
    shows: (scale: number) => `"total":${unit.definitions * scale},`,
    budget: lookUp,
  })),
  ...searches.map(([note, scene, query]) => ({
    line: `memory search "${query}"`,
    note,
    scene,
    shows: '"results":[{"name":"note-0"',
    budget: lookUp,
  })),
  {
    line: "memory search invocie",
    note: "misspelt",
    scene: scenes.searched,
    shows: /"results":\[[^\]]*invoice/,
    budget: lookUp,
  },
  {
    line: "scan archetype",
    scene: scenes.untouched,
    shows: '"frontendOnly":true',
    budget: { large: 4 },
  },
  {
    line: "scan project",
    scene: scenes.untouched,
    shows: /"componentLibraries":\[[^\]]*antd/,
    budget: { large: 12 },
  },
];
