export const rulesFile = ".claude/rules/peaks-standards.md";

/** The files in which agent hosts look for a project's instructions. */
export const pointerFiles: readonly string[] = ["AGENTS.md", "CLAUDE.md"];
