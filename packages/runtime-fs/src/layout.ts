/** Where things live, relative to the project root. */
export const layout = {
  home: ".peaks",
  config: ".peaks/config.json",
  memory: ".peaks/memory",
  timeline: ".peaks/PROJECT.md",
  /** Says how the files that peaks generates merge. */
  attributes: ".peaks/.gitattributes",
  runtime: ".peaks/_runtime",
  binding: ".peaks/_runtime/session.json",
  presence: ".peaks/_runtime/active-skill.json",
  cache: ".peaks/_runtime/cache",
  /** Copies of code that git may prune or never had. */
  code: ".peaks/_runtime/code",
  /** The checks that are running, and the latest results. */
  runs: ".peaks/_runtime/runs",
  work: ".work",
  worktrees: ".worktrees",
  sprint: ".gse",
} as const;

/** The folders that make a folder a project root. */
export const rootMarkers: readonly string[] = [layout.home, layout.work, layout.sprint];

/** The project's standards, the files that point agents to them, and the name of peaks' block in each. */
export const standardsLayout = {
  rules: ".claude/rules/peaks-standards.md",
  pointers: ["AGENTS.md", "CLAUDE.md"],
  marker: "peaks-standards",
} as const;
