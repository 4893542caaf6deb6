import { posix } from "node:path";
import * as v from "valibot";
import type { ProjectFiles } from "./files.js";
import { fromYaml } from "./yaml-files.js";

/** A simple command that the CI runs, and the folder that it runs in, from the repository's top. */
const CiCommand = v.object({ folder: v.string(), command: v.string() });
export type CiCommand = v.InferOutput<typeof CiCommand>;

const text = v.fallback(v.string(), "");
const defaults = v.fallback(
  v.optional(v.object({ run: v.object({ "working-directory": text }) })),
  undefined,
);
const Step = v.object({
  run: text,
  uses: text,
  with: v.fallback(v.record(v.string(), text), {}),
  "working-directory": text,
  "continue-on-error": text,
});
const Job = v.object({ defaults, steps: v.fallback(v.array(Step), []), "continue-on-error": text });
const Workflow = v.object({ on: v.unknown(), defaults, jobs: v.record(v.string(), Job) });

/** The commands that some well-known actions stand for. */
function commandOfAction({ uses, with: inputs }: v.InferOutput<typeof Step>): string {
  if (uses.startsWith("golangci/golangci-lint-action")) return "golangci-lint run";
  if (uses.startsWith("psf/black")) return `black --check ${inputs.src || "."}`;
  if (uses.includes("/ruff-action")) return `ruff ${inputs.args || "check"} ${inputs.src || "."}`;
  return uses.startsWith("actions-rs/cargo") ? `cargo ${inputs.command} ${inputs.args ?? ""}` : "";
}

/** Takes a step's script apart, following `cd` and the flags that name a folder. */
function commandsIn(script: string, start: string): CiCommand[] {
  let current = posix.join(start || ".");
  return script
    .replace(/\\\n\s*/g, "")
    .split(/\n|&&/)
    .flatMap((line) => {
      const typed = line
        .replace(/(^|\s)#.*/, "")
        .trim()
        .replace(/\s+/g, " ");
      const moved = /^cd ["']?([^"']+)["']?$/.exec(typed)?.[1];
      if (moved) current = posix.join(current, moved);
      const [flag = "", named = "."] = /^(?:npm|pnpm|yarn|make)\b/.test(typed)
        ? (/ (?:--prefix|--dir|--cwd|-C)[= ](\S+)/.exec(typed) ?? [])
        : [];
      const folder = posix.join(current, named).replace(/\/$/, "");
      return typed && !moved ? { folder, command: typed.replace(flag, "") } : [];
    });
}

/** The commands of a GitHub workflow that guards changes, leaving out those that are allowed to fail. */
function ofWorkflow(data: unknown): CiCommand[] {
  const { success, output } = v.safeParse(Workflow, data);
  const guardsChanges = /push|pull_request|merge_group|workflow_call/;
  if (!success || !guardsChanges.test(JSON.stringify(output.on))) return [];
  const counts = (part: { "continue-on-error": string }): boolean =>
    part["continue-on-error"] !== "true";
  return Object.values(output.jobs)
    .filter(counts)
    .flatMap((job) =>
      job.steps.filter(counts).flatMap((step) => {
        const usual = (job.defaults ?? output.defaults)?.run["working-directory"] ?? "";
        const folder = step.run
          ? step["working-directory"] || usual
          : (step.with["working-directory"] ?? "");
        return commandsIn(step.run || commandOfAction(step), folder);
      }),
    );
}

const GitLabJob = v.object({ script: v.union([v.string(), v.array(text)]), allow_failure: text });

function ofGitLab(data: unknown): CiCommand[] {
  return Object.values(data instanceof Object ? data : {}).flatMap((value) => {
    const job = v.safeParse(GitLabJob, value);
    if (!job.success || job.output.allow_failure === "true") return [];
    return commandsIn([job.output.script].flat().join("\n"), ".");
  });
}

/** What the repository's CI runs, with each folder given from the root. */
export async function readCi(files: ProjectFiles): Promise<CiCommand[]> {
  const top = files.ancestors.at(-1) ?? "";
  const workflows = `${top}.github/workflows`;
  const names = files.list(workflows).filter((name) => /\.ya?ml$/.test(name));
  const paths = [...names.map((name) => `${workflows}/${name}`), `${top}.gitlab-ci.yml`].filter(
    files.has,
  );
  const cache = { name: "ci.v1", schema: v.array(CiCommand) };
  const found = await fromYaml(files, cache, paths, (data) => [
    ...ofWorkflow(data),
    ...ofGitLab(data),
  ]);
  const root = files.root.replaceAll("\\", "/");
  return found.flat().map(({ folder, command }) => ({
    folder: posix.relative(`/${root}`, posix.join(`/${root}`, top, folder)) || ".",
    command,
  }));
}
