import type { Files } from "@peaks/testkit";

export const scenario = (name: string) =>
  `#### Scenario: ${name}\n- **WHEN** it is asked\n- **THEN** it answers\n`;

export const requirement = (name: string, text = `It SHALL do ${name}.`, scenarios = ["Usual"]) =>
  `### Requirement: ${name}\n${text}\n\n${scenarios.map(scenario).join("\n")}`;

export const rename = (from: string, to: string) =>
  `- FROM: \`### Requirement: ${from}\`\n- TO: \`### Requirement: ${to}\`\n`;

export const section = (operation: string, ...entries: string[]) =>
  `## ${operation} Requirements\n\n${entries.join("\n")}\n`;

export const PURPOSE =
  "## Purpose\nLets people in and out of the product, and keeps all others out.\n\n";

export const spec = (...requirements: string[]) =>
  `# Auth\n\n${PURPOSE}## Requirements\n\n${requirements.join("\n")}`;

export const AUTH = spec(requirement("Login"), requirement("Logout"));

export interface Sample {
  /** The main spec; `null` for a new capability. */
  spec?: string | null;
  delta?: string;
  /** More files for the change's folder. */
  files?: Record<string, string>;
}

/** A change with a capability of its own, so that many fit in one project. */
export function changeFiles(id: string, sample: Sample, capability = id): Files {
  const { spec = AUTH, delta, files } = sample;
  const own = { "proposal.md": "## Why\nBecause.\n", ...files };
  if (delta !== undefined) Object.assign(own, { [`specs/${capability}/spec.md`]: delta });
  return {
    "openspec/config.yaml": "schema: spec-driven\n",
    ...(spec === null ? {} : { [`openspec/specs/${capability}/spec.md`]: spec }),
    ...Object.fromEntries(
      Object.entries(own).map(([name, text]) => [`openspec/changes/${id}/${name}`, text]),
    ),
  };
}

const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const added = section("ADDED", requirement("Reset"));
const modified = section(
  "MODIFIED",
  requirement("Login", "It MUST ask twice.", ["Usual", "Again"]),
);
const removed = (...names: string[]) =>
  section("REMOVED", ...names.map((name) => `### Requirement: ${name}\n`));
const metadata = (text: string) => ({ ".openspec.yaml": text });
const tasks = (text: string): Sample => ({ delta: added, files: { "tasks.md": text } });
const fenced = `It SHALL print:\n\n\`\`\`md\n## REMOVED Requirements\n\n\n### Requirement: Login\n\`\`\``;

/** Valid even under strict, and archived. */
export const sound: Record<string, Sample> = {
  added: { delta: added },
  modified: { delta: modified },
  removed: { delta: removed("Logout") },
  "removed-bullet": { delta: section("REMOVED", "- `### Requirement: Logout`") },
  "removed-unknown": { delta: removed("Nothing") },
  renamed: { delta: section("RENAMED", rename("Login", "Sign in $& 登录")) },
  "renamed-already": { delta: section("RENAMED", rename("Enter", "Login")) },
  "renamed-chain": {
    delta: section("RENAMED", rename("Logout", "Leave"), rename("Login", "Logout")),
  },
  "renamed-modified": {
    delta:
      section("MODIFIED", requirement("Enter", "It MUST.")) +
      section("RENAMED", rename("Login", "Enter")),
  },
  "every-kind": { delta: added + modified + removed("Logout") },
  "added-already": { delta: section("ADDED", requirement("Login")) },
  "new-with-purpose": { spec: null, delta: PURPOSE + added },
  "new-without-purpose": { spec: null, delta: added },
  "purpose-in-comment": { spec: null, delta: `<!--\n${PURPOSE}-->\n${added}` },
  "multi-line": {
    delta: section("ADDED", requirement("Reset", "**ID**: 7\nAfter a wait,\nit SHALL reset.")),
  },
  fenced: { delta: section("ADDED", requirement("Reset", fenced)) },
  "crlf-delta": { delta: `\uFEFF${crlf(added + modified)}` },
  "crlf-spec": { spec: crlf(AUTH), delta: added },
  "lower-case": { delta: added.replace("ADDED Requirements", "added requirements") },
  "prose-scenario": { delta: section("ADDED", "### Requirement: A\nIt MUST.\n#### Any\nProse.\n") },
  "text-around": {
    spec: `${AUTH.replace("## Requirements\n", "$&Read first.\n")}\n\n\n## Notes\nKept.`,
    delta: added,
  },
  "skip-specs": { files: metadata("schema: spec-driven\nskip_specs: true\n") },
  "open-tasks": tasks("## 1. A\n- [ ] 1.1 a\n  * [x] 1.1.1 b\n"),
  retired: {
    delta: removed("Login", "Logout"),
    files: metadata("schema: spec-driven\nretire_capabilities: true\n"),
  },
};

/** Valid, except under strict. */
export const doubtful: Record<string, Sample> = {
  "no-shall": { delta: section("ADDED", requirement("Reset", "It should reset.")) },
  stray: { delta: `${requirement("Early")}\n${added}` },
  "task-twice": tasks("## 1. A\n- [ ] 1.1 a\n- [x] 1.1 b\n"),
  "task-group": tasks("## 1. A\n- [ ] 2.1 a\n"),
  "no-checkbox": tasks("## 1. A\n- a\n"),
};

export const invalid: Record<string, Sample> = {
  "no-deltas": {},
  "skip-with-deltas": { delta: added, files: metadata("schema: spec-driven\nskip_specs: true\n") },
  "skip-without-schema": { files: metadata("skip_specs: true\n") },
  "skip-unknown-schema": { files: metadata("schema: other\nskip_specs: true\n") },
  "skip-broken-yaml": { delta: added, files: metadata("skip_specs: true\n  x: [\n") },
  "empty-section": { delta: "## ADDED Requirements\n" },
  "no-section": { delta: "# Notes\n" },
  "root-delta": { files: { "specs/spec.md": added } },
  misnamed: { delta: added, files: { "specs/auth/delta.md": added } },
  "no-text": { delta: section("ADDED", requirement("Reset", "")) },
  "no-scenario": { delta: section("ADDED", requirement("Reset", undefined, [])) },
  "empty-scenario": { delta: section("ADDED", "### Requirement: A\nIt MUST.\n#### Scenario: B\n") },
  "fenced-scenario": {
    delta: section("ADDED", `### Requirement: A\nIt MUST.\n~~~\n${scenario("B")}~~~`),
  },
  duplicate: { delta: added + added },
  "modified-removed": { delta: modified + removed("Login") },
  "dropped-scenario": { delta: section("MODIFIED", requirement("Login", undefined, ["Other"])) },
  "half-rename": { delta: added + section("RENAMED", "- FROM: `### Requirement: Login`") },
};

/** Valid, yet refused by the archive. */
export const unmergeable: Record<string, Sample> = {
  "modified-unknown": { delta: section("MODIFIED", requirement("Nothing")) },
  "modified-no-spec": { spec: null, delta: modified },
  "added-differs": { delta: section("ADDED", requirement("Login", "It MUST differ.")) },
  "near-miss": { delta: removed("login") },
  emptied: { delta: removed("Login", "Logout") },
  "spec-without-purpose": { spec: AUTH.replace(PURPOSE, ""), delta: added },
  "retired-with-heading": { ...sound.retired, spec: AUTH.replace("do Login.", "$&\n  ## Aside") },
  "retired-with-section": { ...sound.retired, spec: AUTH.replace("out.\n", "$&  ## Aside\n") },
  "retired-with-notes": { ...sound.retired, spec: `${AUTH}\nA note to keep.\n` },
};
