import { count } from "../lists.js";

const units: [name: string, minutes: number][] = [
  ["day", 24 * 60],
  ["hour", 60],
  ["minute", 1],
];

/** `3 days ago`, or `just now`. */
export function age(then: Date, now: Date): string {
  const elapsed = (now.getTime() - then.getTime()) / 60_000;
  const unit = units.find(([, minutes]) => elapsed >= minutes);
  if (!unit) return "just now";
  return `${count(Math.floor(elapsed / unit[1]), unit[0])} ago`;
}
