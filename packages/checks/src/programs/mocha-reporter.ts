import { record } from "../runners/own-report.js";
import { failure, type TestResult } from "../runners/runner.js";

interface MochaTest {
  file?: string;
  parent?: { file?: string };
  titlePath(): string[];
}

interface MochaRun {
  on(event: string, listener: (test: MochaTest, error?: Error) => void): void;
}

/** Mocha takes one reporter only, so this one also prints. */
export function mochaReporter(report: string): new (run: MochaRun) => object {
  const tell = (status: TestResult["status"]) => (test: MochaTest, error?: Error) => {
    const [file, name] = [test.file ?? test.parent?.file ?? "", test.titlePath().join(" > ")];
    const message = error?.stack?.includes(error.message)
      ? error.stack
      : String(error?.message ?? error);
    record(report, status === "failed" ? failure(file, name, message) : { file, name, status });
    process.stdout.write(`${status} ${name}\n${error ? `${message}\n` : ""}`);
  };
  return class {
    constructor(run: MochaRun) {
      run.on("pass", tell("passed"));
      run.on("pending", tell("skipped"));
      run.on("fail", tell("failed"));
      run.on("end", () => record(report, null));
    }
  };
}
