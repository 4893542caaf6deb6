import { createReadStream } from "node:fs";
import { firstLine } from "@peaks/text";
import sax from "sax";
import { failure, type TestResult } from "./runner.js";

/** A `<testcase>` as the report has it. */
export interface TestCase {
  name: string;
  classname: string;
  file: string;
  /** The names of the `<testsuite>` elements around it, outermost first. */
  suites: string[];
}

type Identify = (test: TestCase) => Pick<TestResult, "file" | "name">;

/** A report's own words for a test: its file if it names one, and its class before its name. */
const asReported: Identify = ({ file, classname, name }) => ({
  file,
  name: classname && !name.startsWith(classname) ? `${classname} > ${name}` : name,
});

/** Reads a JUnit XML report as a stream, so that its size does not matter. */
export async function readJunit(
  report: string,
  identify: Identify = asReported,
): Promise<TestResult[]> {
  const results: TestResult[] = [];
  const suites: { name: string; file: string; claimed: number; before: number }[] = [];
  let [isReport, failures] = [false, 0];
  let test: (TestResult & { text: string }) | undefined;
  let isInFailure = false;

  const parser = sax.parser(true);
  parser.onerror = (error) => {
    throw new Error(
      `it is not well-formed XML (${error.message.split("\n")[0]}, line ${parser.line + 1})`,
    );
  };
  parser.onopentag = ({ name: tag, attributes }) => {
    const attribute = (key: string): string => String(attributes[key] ?? "");
    const [name, file] = [attribute("name"), attribute("file") || (suites.at(-1)?.file ?? "")];
    isReport ||= tag.startsWith("testsuite");
    if (tag === "testsuite") {
      const claimed = Number(attribute("failures")) + Number(attribute("errors"));
      suites.push({ name, file, claimed, before: failures });
    }
    if (tag === "testcase") {
      const around = suites.map((suite) => suite.name);
      const known = identify({ name, file, classname: attribute("classname"), suites: around });
      test = { ...known, status: "passed", text: "" };
    }
    if (test && tag === "skipped" && test.status === "passed") test.status = "skipped";
    isInFailure = tag === "failure" || tag === "error";
    if (test && isInFailure)
      Object.assign(test, { status: "failed", message: attribute("message") });
  };
  parser.ontext = (text) => {
    if (test && isInFailure) test.text += text;
  };
  parser.oncdata = parser.ontext;
  parser.onclosetag = (tag) => {
    isInFailure = false;
    const suite = tag === "testsuite" ? suites.pop() : undefined;
    if (suite && suite.claimed > 0 && suite.before === failures) {
      results.push(
        failure(suite.file, suite.name, "The suite counts a failure that none of its tests shows."),
      );
      failures++;
    }
    if (tag !== "testcase" || !test) return;
    const { file, name, status, message = "", text } = test;
    const told = firstLine(text.trimStart()).includes(firstLine(message))
      ? text
      : `${message}\n${text}`;
    // Beyond the first failures, nobody reads more than a line of each.
    const kept = failures < 1000 ? told : firstLine(told.trim());
    results.push(status === "failed" ? failure(file, name, kept) : { file, name, status });
    failures += status === "failed" ? 1 : 0;
    test = undefined;
  };
  for await (const chunk of createReadStream(report, "utf8")) parser.write(chunk);
  parser.close();
  if (!isReport) throw new Error("it holds no <testsuite>");
  return results;
}
