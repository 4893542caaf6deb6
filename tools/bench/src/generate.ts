import { type Files, type Random, workGroup } from "@peaks/testkit/drive";
import { BULK } from "./snapshot.js";

/** How much of each thing a small project has. */
export const unit = {
  files: 200,
  sessions: 2,
  definitions: 5,
  notes: 30,
  changes: 2,
  tasks: 5,
} as const;

const words = `account address basket billing cache carrier coupon currency customer delivery export
gateway import invoice ledger locale order parcel payment price queue refund report retry rounding
schedule search shipment stock supplier tax token voucher warehouse webhook`.split(/\s/);

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

function phrase(random: Random, length: number): string {
  return times(length, () => random.pick(words)).join(" ");
}

/** A React application's source, tests, styles and docs, twenty files to a folder. */
export function sourceFiles(count: number, random: Random): Files {
  const code = (name: string): string =>
    `export function ${name}(value: number): number {\n  return value + ${random.below(1000)};\n}\n`;
  const kinds: [string, (name: string) => string][] = [
    ["ts", (name) => times(12, (index) => code(`${name}${index}`)).join("\n")],
    ["tsx", (name) => `import { Button } from "antd";\n\n${code(name)}`],
    ["test.ts", (name) => `import { test } from "vitest";\n\ntest("${name}", () => {});\n`],
    ["module.css", (name) => `.${name} {\n  color: #${100 + random.below(900)};\n}\n`],
    ["md", (name) => `# ${name}\n\n${phrase(random, 6)}\n`],
  ];
  const files = times(count, (index) => {
    const [name, [extension, text]] = [random.pick(words), random.pick(kinds)];
    const folder = `${BULK}/area-${Math.floor(index / 400)}/part-${Math.floor(index / 20)}`;
    return [`${folder}/${name}-${index}.${extension}`, text(name)];
  });
  const dependencies = { antd: "^5.0.0", react: "^18.0.0", "react-dom": "^18.0.0" };
  return { ...Object.fromEntries(files), "package.json": JSON.stringify({ dependencies }) };
}

const chineseWords =
  `账户 地址 购物车 计费 缓存 承运商 优惠券 货币 客户 配送 导出 网关 导入 发票 账本 订单 包裹
支付 价格 队列 退款 报表 重试 舍入 搜索 库存 供应商 税率 仓库 的 和 在 必须 使用`.split(/\s/);

/** A word of the shop's, or as often one of some thousands of others. */
const anyWord = (random: Random): string =>
  random.below(2) ? random.pick(words) : random.pick(words) + random.below(500).toString(36);
const anyChinese = (random: Random): string =>
  random.below(2) ? random.pick(chineseWords) : String.fromCharCode(0x4e00 + random.below(2500));

/** Ways to write a note's body: 300 bytes, 8 KB, or 600 words of Chinese. */
export const bodies = {
  short: (random) => phrase(random, 40),
  long: (random) => times(950, () => anyWord(random)).join(" "),
  chinese: (random) => times(30, () => times(20, () => anyChinese(random)).join("")).join("。"),
} satisfies Record<string, (random: Random) => string>;

/** Memory notes `note-0`, `note-1` and so on. Only the first mentions a zeppelin (飞艇). */
export function notes(count: number, random: Random, bodyOf = bodies.short): Files {
  const kinds = ["rule", "convention", "decision", "lesson", "project", "reference"];
  const files = times(count, (index) => {
    const header = `name: note-${index}\ndescription: ${phrase(random, 5)}\nmetadata:\n  type: ${random.pick(kinds)}`;
    const body = `${bodyOf(random)}${index === 0 ? " zeppelin 飞艇" : ""}.`;
    return [`.peaks/memory/note-${index}.md`, `---\n${header}\n---\n${body}\n`];
  });
  return Object.fromEntries(files);
}

/**
 * The group `billing`. WD-01 is complete, WD-02 specified and WD-03 ready, and each of the rest
 * needs up to three earlier ones.
 */
export function definitions(count: number, random: Random): Files {
  const id = (index: number): string => `WD-${String(index + 1).padStart(2, "0")}`;
  const first = ["COMPLETE", "SPECIFIED WD-01", "DRAFT WD-01"];
  const rows = times(count, (index) => {
    const needs = (): string[] => [...new Set(times(3, () => id(random.below(index))))];
    return [id(index), first[index] ?? ["DRAFT", ...needs()].join(" ")];
  });
  return workGroup("billing", Object.fromEntries(rows));
}

/** What `openspec render` takes for a finished change. */
export function changeRequest(changeId: string): string {
  // biome-ignore lint/suspicious/noThenProperty: the format calls a scenario's outcome `then`.
  const scenario = { name: "Known address", when: "a reset is asked for", then: "a link is sent" };
  const added = [{ name: "Reset", text: "The system SHALL mail a link.", scenarios: [scenario] }];
  return JSON.stringify({
    changeId,
    why: "People who forget their password have to write to support.",
    whatChanges: ["A reset link by mail"],
    acceptanceCriteria: ["A link works once"],
    tasks: [{ heading: "Server", doneItems: ["Send the link"] }],
    deltas: [
      {
        capability: "auth",
        purpose: "Lets people into their own account, and keeps everyone else out.",
        added,
      },
    ],
  });
}

/** A sprint in the middle of its work. */
export function sprintFiles(count: number, random: Random): Files {
  const task = (index: number): string =>
    `  - id: TASK-${index}\n    title: ${phrase(random, 4)}\n    sprint: 4\n    status: ${random.pick(["planned", "review", "done"])}\n`;
  return {
    ".gse/status.yaml": "current_sprint: 4\nlast_activity: /gse:fix\n",
    ".gse/backlog.yaml": `items:\n${times(count, task).join("")}`,
  };
}
