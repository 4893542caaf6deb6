import * as v from "valibot";

const described = <S extends v.GenericSchema>(schema: S, text: string) =>
  v.pipe(schema, v.description(text));
const commandLine = (text: string) => v.optional(described(v.string(), text));
const globs = v.optional(v.array(v.pipe(v.string(), v.nonEmpty())));

export const FileClasses = v.strictObject({
  docs: globs,
  test: globs,
  config: globs,
  lockfile: globs,
  source: globs,
});

export const Checks = v.strictObject(
  {
    typecheck: commandLine("The type checker."),
    lint: commandLine("The linter."),
    format: commandLine("Checks the formatting, and changes no file."),
    test: commandLine("The full test suite."),
    testChanged: commandLine("The tests that the change affects. {base} is its base commit."),
    coverage: commandLine("Writes an lcov report or an Istanbul summary."),
  },
  "checks holds typecheck, lint, format, test, testChanged and coverage, each a command line",
);

export const Config = v.object({
  checks: v.optional(
    described(Checks, "The project's checks. Without this key they are detected."),
  ),
  projects: v.optional(
    described(
      v.record(v.string(), Checks),
      "The checks of each folder, in place of those detected there.",
    ),
  ),
  setup: commandLine("Readies a new worktree. By default, the install that the lockfiles name."),
  build: commandLine(
    "Runs before the tests. By default, the build script if the tests load its output.",
  ),
  testReport: v.optional(
    described(
      v.pipe(v.string(), v.nonEmpty()),
      "A glob of the JUnit XML files that the tests write, for a runner that peaks does not know.",
    ),
  ),
  checkTimeoutSeconds: v.optional(
    described(v.pipe(v.number(), v.minValue(0.1), v.maxValue(86_400)), "How long a check may run."),
    1800,
  ),
  maxRepairCycles: v.optional(
    described(v.pipe(v.number(), v.integer(), v.minValue(0)), "How often QA may return a request."),
    3,
  ),
  refactorCoverage: v.optional(
    described(
      v.pipe(v.number(), v.minValue(0), v.maxValue(100)),
      "The line coverage, in percent, that a refactor needs before it starts.",
    ),
    95,
  ),
  smallLines: v.optional(
    described(
      v.pipe(v.number(), v.integer(), v.minValue(0)),
      "How many lines of source a small request may change. 0 turns small requests off.",
    ),
    80,
  ),
  sync: v.optional(
    described(
      v.boolean(),
      "Shares claims, ids and requests through the git remote at each claim, pause and close.",
    ),
  ),
  fileClasses: v.optional(
    described(FileClasses, "Globs that take precedence over the built-in file classes."),
    {},
  ),
  archetype: v.optional(
    described(
      v.picklist([
        "greenfield",
        "legacy-fullstack",
        "frontend-monorepo",
        "legacy-frontend",
        "backend",
        "library",
        "unknown",
      ]),
      "Overrides the scan's archetype.",
    ),
  ),
  frontendOnly: v.optional(described(v.boolean(), "Overrides the scan's frontendOnly.")),
});

export type Config = v.InferOutput<typeof Config>;
export type Checks = v.InferOutput<typeof Checks>;
export type FileClasses = v.InferOutput<typeof FileClasses>;
