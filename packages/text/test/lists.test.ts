import { expect, test } from "vitest";
import { memoize, present, sortBy } from "../src/index.js";

test("sortBy settles ties by the later keys, and otherwise keeps the order", () => {
  const words = ["pear", "Fig", "plum", "kiwi", "fig", "date"];
  const isLower = (word: string) => word === word.toLowerCase();
  expect(
    sortBy(
      words,
      isLower,
      (word) => -word.length,
      (word) => word[0]!,
    ),
  ).toEqual(["Fig", "date", "kiwi", "pear", "plum", "fig"]);
  expect(words[0]).toBe("pear");
  expect(sortBy([Infinity, 10, Infinity, 9], (size) => size)).toEqual([9, 10, Infinity, Infinity]);
});

test("present leaves out what is false, empty or absent", () => {
  expect(present("a", false, "", null, undefined, "b")).toEqual(["a", "b"]);
});

test("memoize remembers an answer of undefined too", () => {
  const asked: string[] = [];
  const ask = memoize((key: string) => void asked.push(key));
  for (const key of ["a", "b", "a"]) ask(key);
  expect(asked).toEqual(["a", "b"]);
});
