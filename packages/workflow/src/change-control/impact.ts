import { posix } from "node:path";
import type { Change } from "@peaks/gates";
import { count } from "@peaks/text";

export interface Impact {
  changedFiles: string[];
  modules: string[];
  risk: "low" | "medium" | "high";
  riskFactors: string[];
}

const containers = /^(packages|apps|services|libs|crates|cmd|internal|pkg|modules|src|lib|app)$/;
const sensitive =
  /(^|[/._-])(auth(?:[nz]|entic\w*|ori[sz]\w*)?|oauth|login|session|crypto\w*|security|permissions?|secrets?|payments?|billing)([/._-]|$)/i;
const migration = /(^|\/)migrations?\/|(^|\/)schema\.\w+$|\.sql$/i;
const delivery = /^\.(github\/workflows|circleci|ci)\/|^\.gitlab-ci|(^|\/)(Dockerfile|Jenkinsfile)/;

/** A file's top folder, or the one below it where that only holds modules, as `src` does. */
function moduleOf(path: string): string {
  const [top = ".", second] = posix.dirname(path).split("/");
  return second && containers.test(top) ? `${top}/${second}` : top;
}

/** How much a change touches and how risky that is. The user's additions are kept beside it. */
export function impactOf(
  changes: readonly Change[],
  added: { modules?: readonly string[]; files?: readonly string[] } = {},
  {
    claimed = 0,
    lost = 0,
    rewritten = 0,
  }: { claimed?: number; lost?: number; rewritten?: number } = {},
): Impact {
  const changedFiles = [...new Set([...changes.map(({ path }) => path), ...(added.files ?? [])])];
  const source = changes.filter((change) => change.class === "source");
  const tests = changes.filter((change) => change.class === "test");
  const touched = new Set(source.map(({ path }) => moduleOf(path)));
  const deletedTests = tests.filter(({ status }) => status === "deleted").length;
  const factors: [weight: number, found: string | false][] = [
    [
      3,
      source.some(({ path }) => sensitive.test(path)) &&
        "touches authentication, secrets or payments",
    ],
    [3, changes.some(({ path }) => migration.test(path)) && "changes a schema or a migration"],
    [3, source.length > 20 && `changes ${source.length} source files`],
    [2, deletedTests > 0 && `deletes ${count(deletedTests, "test file")}`],
    [2, lost > 0 && `loses ${count(lost, "test")}`],
    [1, rewritten > 0 && `rewrites ${count(rewritten, "test")}`],
    [1, claimed > 0 && `has ${count(claimed, "claimed item")}`],
    [1, touched.size > 3 && `spans ${touched.size} modules`],
    [1, source.length > 0 && tests.length === 0 && "changes source but no test"],
    [1, changes.some((change) => change.class === "lockfile") && "changes dependencies"],
    [1, changes.some(({ path }) => delivery.test(path)) && "changes the build or deployment"],
  ];
  const score = factors.reduce((sum, [weight, found]) => sum + (found ? weight : 0), 0);
  return {
    changedFiles,
    modules: [...new Set([...changedFiles.map(moduleOf), ...(added.modules ?? [])])].sort(),
    risk: score >= 3 ? "high" : score > 0 ? "medium" : "low",
    riskFactors: factors.flatMap(([, found]) => found || []),
  };
}
