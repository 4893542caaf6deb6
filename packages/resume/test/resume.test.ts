import { type Files, folder } from "@peaks/testkit";
import { describe, expect, test } from "vitest";
import { detectResume } from "../src/detect.js";

/** A document at `session/role/id`. */
function doc(place: string, state: string, day = 1, more = ""): Files {
  const [session, role, id] = place.split("/");
  const text = `# ${role} Request ${id}\n## Status\n- last update: 2030-01-0${day}T00:00:00Z\n- state: ${state}\n${more}`;
  return { [`.peaks/_runtime/${session}/${role}/requests/${id}.md`]: text };
}

const resume = (files: Files[], query = {}) => {
  const project = folder(
    Object.assign({ ".peaks/_runtime/session.json": '{"sessionId": "now"}' }, ...files),
  );
  return detectResume({ project: project.root, env: project.env, ...query });
};
const order = async (...files: Files[]) => {
  const { requestId, others } = await resume(files);
  return [requestId, ...others.map((other) => other.requestId)].join(" ");
};
const handoff = (session: string, name: string, text = "Done.") => ({
  [`.peaks/_runtime/${session}/txt/${name}.md`]: text,
});
const givenUp = "- transition note (2030): user-requested-abandon";

describe("several requests", () => {
  test("the current session comes first", async () => {
    expect(await order(doc("old/rd/a", "running", 9), doc("now/prd/b", "handed-off"))).toBe("b a");
  });

  test("then one in flight and not blocked, then the latest, then the id", async () => {
    const files = [
      doc("old/rd/a", "blocked", 3),
      doc("old/prd/c", "handed-off", 2),
      doc("old/prd/b", "handed-off", 2),
      doc("old/rd/d", "running"),
    ];
    expect(await order(...files)).toBe("d a b c");
  });

  test("deferred is abandoned, and so is blocked on the user's wish unless it is alone", async () => {
    const files = [
      doc("now/rd/a", "running"),
      doc("now/qa/a", "deferred"),
      doc("now/rd/b", "blocked", 1, givenUp),
      doc("old/rd/c", "blocked", 1, givenUp),
    ];
    expect(await order(...files)).toBe("c");
  });

  test.each(["handoff", "handoff-a"])(
    "a second request is open although the first has txt/%s.md",
    async (name) => {
      expect(
        await order(
          doc("now/prd/a", "handed-off"),
          doc("now/prd/b", "draft", 2),
          handoff("now", name),
        ),
      ).toBe("b");
    },
  );

  test("with none open, only the current session's work is complete", async () => {
    expect((await resume([doc("now/prd/a", "draft"), handoff("now", "handoff")])).kind).toBe(
      "complete",
    );
    expect((await resume([doc("old/prd/a", "draft"), handoff("old", "handoff")])).kind).toBe(
      "fresh",
    );
    expect(
      (await resume([doc("now/prd/a", "draft"), handoff("now", "handoff", "# Handoff")])).kind,
    ).toBe("in-flight");
  });

  test("a request or a session can be picked", async () => {
    const files = [doc("now/prd/a", "draft"), doc("old/prd/b", "draft")];
    expect(await resume(files, { rid: "b" })).toMatchObject({
      requestId: "b",
      others: [{ requestId: "a" }],
    });
    expect(await resume(files, { sessionId: "old" })).toMatchObject({ requestId: "b", others: [] });
  });
});

test("the last Status block wins, and a state inside a code fence is ignored", async () => {
  const more = "## Status\n- state: implemented\n```\n- state: qa-handoff\n```";
  expect(await resume([doc("now/rd/a", "qa-handoff", 1, more)])).toMatchObject({
    state: "implemented",
    options: [{ id: "resume" }],
  });
});

test("a misspelt state is damaged, never fresh, and the warning names the line", async () => {
  expect(await resume([doc("now/rd/a", "implemnted")])).toMatchObject({
    kind: "damaged",
    warnings: [expect.stringContaining("rd/requests/a.md:4")],
  });
});

test("a gap warns that state and files disagree", async () => {
  const { point, missingArtifacts, warnings } = await resume([doc("now/rd/a", "qa-handoff")]);
  expect([point, missingArtifacts.length, warnings[0]]).toEqual([
    "rd-planning",
    5,
    expect.stringContaining("disagree"),
  ]);
});

test("a damaged binding hides no work", async () => {
  const found = await resume([doc("old/prd/a", "draft"), { ".peaks/_runtime/session.json": "{" }]);
  expect([found.requestId, found.warnings[0]]).toEqual([
    "a",
    expect.stringContaining("session.json is damaged"),
  ]);
});
