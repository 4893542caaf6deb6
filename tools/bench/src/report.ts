import { type Case, caseName } from "./case.js";
import type { Figures } from "./measure.js";
import type { Size } from "./stage.js";

const MAX_MEGABYTES = 200;
const MAX_GROWTH = 12;

/** One figure, as printed, and whether it is over its budget. */
export interface Cell {
  text: string;
  missed?: boolean;
}

export function judged(value: number, budget: number | undefined, text: string): Cell {
  const missed = budget !== undefined && value > budget;
  return { text: missed ? `**${text} MISSED**` : text, missed };
}

export function tableHead(...titles: string[]): string {
  return `| ${titles.join(" | ")} |\n|---|${"--:|".repeat(titles.length - 1)}`;
}

export function tableRow(cells: Cell[]): string {
  return `| ${cells.map((cell) => cell.text).join(" | ")} |`;
}

export const timeHead: string = tableHead(
  ...["Call", "Small", "Medium", "Large", "Large, ms", "Growth", "Peak MB", "Output, bytes"],
);

/** The cells under `timeHead` for one case. */
export function timeCells(each: Case, figures: Record<Size, Figures>): Cell[] {
  const ratio = (size: Size): number => figures[size].ms / figures[size].emptyMs;
  const time = (size: Size): Cell => {
    const budget = each.budget?.[size];
    return judged(
      ratio(size),
      budget,
      `${ratio(size).toFixed(2)}×${budget ? ` of ${budget}` : ""}`,
    );
  };
  // Within a tenth of start-up, the time above it is noise, and so would its multiple be.
  const aboveStartUp = (size: Size): number => Math.max(ratio(size) - 1, 0.1);
  const growth = aboveStartUp("large") / aboveStartUp("medium");
  const megabytes = Math.max(...Object.values(figures).map((size) => size.megabytes));
  return [
    { text: caseName(each) },
    time("small"),
    time("medium"),
    time("large"),
    { text: figures.large.ms.toFixed(0) },
    judged(growth, MAX_GROWTH, `${growth.toFixed(1)}×`),
    judged(megabytes, MAX_MEGABYTES, megabytes.toFixed(0)),
    { text: `${figures.small.outputBytes} to ${figures.large.outputBytes}` },
  ];
}

/** A table's rows from their names and budgets, and from each column's figures in the same order. */
export function ratioRows(rows: [name: string, budget?: number][], columns: number[][]): Cell[][] {
  return rows.map(([name, budget], at) => [
    { text: name },
    ...columns.map((each) => ({
      text: `${each[at]?.toFixed(2)}×`,
      missed: !!budget && (each[at] ?? 0) > budget,
    })),
    { text: budget ? `${budget}×` : "" },
  ]);
}
