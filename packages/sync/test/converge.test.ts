import { allRequests, readSummary, teamRequests } from "@peaks/requests";
import { type Project, shop, team } from "@peaks/testkit";
import { abandon, acceptResume, pause, retype, start } from "@peaks/workflow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sync } from "../src/index.js";

function requestsOf({ root }: Project) {
  const own = allRequests(root);
  return [...own, ...teamRequests(root, own)]
    .map((ref) => readSummary(root, ref))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

const textsOf = (clone: Project) =>
  Object.entries(clone.snapshot())
    .flatMap(([path, text]) =>
      (path.endsWith(".md") && !path.includes("/open/")) || path.includes("/team/") ? text : [],
    )
    .join();

test("random offline work and syncs end with every clone agreeing, and nothing lost", {
  timeout: 600_000,
}, async () => {
  const { clones } = team(shop(), "Ada", "Bob", "Cy");
  const deeds = [
    "start",
    "sync",
    "sync",
    "sync",
    "edit",
    "edit",
    "retype",
    "abandon",
    "pause",
  ] as const;
  const [moves = []] = fc.sample(
    fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...deeds), fc.nat(99)), {
      minLength: 70,
      maxLength: 70,
    }),
    { numRuns: 1, unbiased: true },
  );
  const [events, sentences] = [new Set<string>(), [] as string[]];
  for (const [turn, [who, deed, pick]] of moves.entries()) {
    const clone = clones[who]!;
    const known = requestsOf(clone);
    const rid = known[pick % known.length]?.id;
    if (deed === "sync") expect((await sync(clone)).warnings ?? []).toEqual([]);
    else if (!rid || (deed === "start" && known.length < 3))
      await start(clone, { title: `Request ${turn}` });
    else {
      await acceptResume(clone, { rid });
      const path = requestsOf(clone).find(({ id }) => id === rid)!.paths.prd!;
      if (deed === "retype")
        await retype(clone, { rid, type: pick % 2 ? "bugfix" : "feature", reason: `turn ${turn}` });
      else if (deed === "abandon") await abandon(clone, { rid, reason: `turn ${turn}` });
      else if (deed === "pause") await pause(clone, { note: `turn ${turn}` });
      else
        clone.edit(
          path,
          "## Goals\n",
          `## Goals\n- ${sentences[sentences.push(`Sentence ${turn}.`) - 1]}\n`,
        );
    }
    for (const { ledger } of requestsOf(clone)) for (const { id } of ledger) events.add(id);
  }

  for (const clone of [...clones, ...clones, ...clones]) await sync(clone);
  for (const clone of clones)
    expect((await sync(clone)).data).toMatchObject({ sent: [], received: [] });
  const views = clones.map((clone) =>
    requestsOf(clone).map(({ id, ledger, state, documents }) => [
      id,
      ledger.map((event) => event.id),
      state.roles,
      documents.prd?.lines.map(({ raw }) => raw),
    ]),
  );
  expect(views.slice(1)).toEqual([views[0], views[0]]);
  expect(requestsOf(clones[0]).flatMap(({ ledger }) => ledger.map(({ id }) => id))).toEqual(
    expect.arrayContaining([...events]),
  );
  for (const clone of clones)
    expect(sentences.filter((sentence) => !textsOf(clone).includes(sentence))).toEqual([]);
  expect(sentences).not.toEqual([]);
});
