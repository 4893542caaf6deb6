import { expect, test } from "vitest";
import { historyOf } from "../src/index.js";
import { at } from "./builder.js";

const giveBack = { to: "give-back", cause: "It conflicts with main.\nIn src/a." } as const;

test("a request that could not land is back at implement, with the cause and no cycle used", () => {
  const request = at("done");
  request.do(giveBack);
  expect(request.standing).toMatchObject({
    step: "implement",
    status: "repairing",
    why: "It conflicts with main.",
  });
  expect([request.state.cycles, request.handoff]).toEqual([0, undefined]);
});

test("the code that mends it needs fresh reviews, and then it passes again", () => {
  const request = at("done");
  request.do(giveBack);
  expect(request.edit().advance()).toEqual([]);
  expect([request.standing.step, request.state.returned]).toEqual(["review", undefined]);
  expect(request.advance()).toEqual(["EVIDENCE_STALE"]);
  expect(request.until("done").state.closed?.outcome).toBe("passed");
});

test("giving a request back twice records it once", () => {
  const request = at("done");
  request.do(giveBack);
  expect(request.do(giveBack).events).toEqual([]);
});

test("a landing is in the history, and no longer stands once the request is reopened", () => {
  const request = at("done");
  request.do({ to: "land", branch: "main", commit: "0123456789abcdef" });
  expect(historyOf(request.ledger).at(-1)?.text).toBe("landed on main as 0123456789ab");
  request.add({ type: "reopened", reason: "again", granted: 0 });
  expect(request.state.landed).toBeUndefined();
});

test("that two clones both went on stands until the next gate is passed", () => {
  const request = at("implement").add({ type: "diverged", kept: ["plan.theirs.md"] });
  expect(request.advance()).toEqual(["NO_CHANGE"]);
  expect(request.state.diverged?.kept).toEqual(["plan.theirs.md"]);
  expect(request.until("review").state.diverged).toBeUndefined();
});
