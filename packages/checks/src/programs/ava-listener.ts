import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { keyOf, present } from "@peaks/text";
import { record } from "../runners/own-report.js";
import { failure, type TestResult, WHOLE_FILE } from "../runners/runner.js";

// AVA's output shortens file names, and differently for each set of files. So this listens inside its process.

type Details = { label?: string; formatted?: string }[];

interface AvaEvent {
  type: string;
  testFile?: string;
  title?: string;
  skip?: boolean;
  todo?: boolean;
  knownFailing?: boolean;
  err?: { message?: string; stack?: string; formattedDetails?: Details; values?: Details };
}

const failsItsFile =
  /^(hook-failed|uncaught-exception|unhandled-rejection|internal-error|worker-failed|process-exit)$/;

function describe({ type, err }: AvaEvent): string {
  if (!err) return `AVA reports ${type}.`;
  const details = (err.formattedDetails ?? err.values ?? []).flatMap(({ label, formatted }) =>
    present(label, formatted),
  );
  const frames = err.stack?.match(/^\s+at .*/gm) ?? [];
  return stripVTControlCharacters(present(err.message, ...details, ...frames).join("\n"));
}

/** What an event says of its test, until a later one says more. */
function resultOf(event: AvaEvent): TestResult | undefined {
  const { type, testFile: file = "", title: name = "" } = event;
  const skipped = { file, name, status: "skipped" } as const;
  // A test that another's `.only` silences is declared, and never selected.
  if (type === "declared-test" || event.skip || event.todo) return skipped;
  if (type === "selected-test") return failure(file, name, "It never ended.");
  if (type === "test-passed")
    return event.knownFailing ? skipped : { file, name, status: "passed" };
  if (type === "test-failed") return failure(file, name, describe(event));
  return failsItsFile.test(type) ? failure(file, WHOLE_FILE, describe(event)) : undefined;
}

/** Runs in AVA's main process, before it starts any test file. */
export async function avaListener(report: string): Promise<void> {
  const home = realpathSync(process.argv[1] ?? "").replace(/(entrypoints.)?cli\.m?js$/, "");
  const { prototype } = (await import(`${pathToFileURL(home)}lib/run-status.js`)).default;
  const results = new Map<string, TestResult>();
  const emit: (event: AvaEvent) => void = prototype.emitStateChange;
  prototype.emitStateChange = function (event: AvaEvent) {
    const result = resultOf(event);
    // A file's first failure is the cause of its others.
    if (result && !(result.name === WHOLE_FILE && results.has(keyOf(result))))
      results.set(keyOf(result), result);
    emit.call(this, event);
  };
  process.on("exit", () => {
    for (const result of [...results.values(), null]) record(report, result);
  });
}
