import { cleanEnv, peaksBin, run } from "@peaks/testkit";
import { expect, test } from "vitest";

/** What bash offers, given the words as it splits them. */
async function offered(...words: string[]): Promise<string[]> {
  const script = `peaks() { "${process.execPath}" "${peaksBin}" "$@"; }
    source <(peaks completion)
    COMP_WORDS=(peaks "$@"); COMP_CWORD=$#
    $(complete -p peaks | sed 's/.*-F //'); echo "\${COMPREPLY[@]}"`;
  const { stdout } = await run("bash", ["-c", script, "bash", ...words], {
    cwd: ".",
    env: cleanEnv,
  });
  return stdout.split(/\s+/).filter(Boolean);
}

test.each([
  ["res", "resume"],
  ["session c", "checkpoint"],
  ["skill presence : c", "clear check-stale"],
  ["advance --json --re", "--reaffirm --reason"],
  ["start title --type c", "config chore"],
  ["start title --type = b", "bugfix"],
  ["start title --type =", "feature bugfix refactor config docs chore"],
  ["start title --mode s", "swarm strict"],
  ["install --agent ", "claude codex cursor gemini opencode"],
  ["hook --agent codex s", "session-start stop session-end"],
  ["pause --note ", ""],
])("bash completes `peaks %s`", async (line, expected) => {
  expect((await offered(...line.split(" "))).join(" ")).toBe(expected);
});
