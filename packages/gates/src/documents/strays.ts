const homes: [name: RegExp, folder: string][] = [
  [/^(tech-doc|bug-analysis|code-review|mock-plan|project-scan)[^/]*\.md$/i, "rd"],
  [/^(security-review|perf-baseline)[^/]*\.md$/i, "audit"],
  [/^(test-cases|test-report|security-findings|performance-findings)[^/]*\.md$/i, "qa"],
  [/^qa-server\.[^/]+$/i, "qa"],
  [/^([^/]*-snapshot|feishu-doc-[^/]*)\.md$/i, "prd/source"],
  [/^design-draft[^/]*\.md$/i, "ui"],
  [/^handoff[^/]*\.md$/i, "txt"],
];

/** For a workflow document in the project root, the session folder where it belongs. */
export function strayHome(path: string): string | undefined {
  return path.includes("/") ? undefined : homes.find(([name]) => name.test(path))?.[1];
}

export function isRootImage(path: string): boolean {
  return /^[^/]+\.(png|jpe?g|gif|webp)$/i.test(path);
}
