import { layout } from "@peaks/runtime-fs";

/** The documents and records of peaks and the kits. Source in one of their folders is still code. */
const workflowFiles = [
  /^\.worktrees\/|(^|\/)\.peaks\/_runtime\/|(^|\/)\.peaks-\w+\.tmp$/,
  /^\.(peaks|work|gse)\/(.*\/)?([^/]*\.(md|json|jsonl|ya?ml|txt|log|lock|html)|\.[^/]+)$/i,
  /^\.peaks\/[^/]+\/(prd|ui|rd|qa|sc|txt|audit|system)\//,
  /^openspec\/(.*\/)?([^/]*\.(md|ya?ml)|\.gitkeep)$/i,
  /^\.(claude\/rules\/peaks-[^/]+\.md$|(claude|agents|codex|cursor|gemini)\/skills\/peaks-[^/]+\/)/,
];

/** What tools leave behind in a project that has not ignored it. */
const litter =
  /(^|\/)((node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.nyc_output|\.venv)\/|(\.DS_Store|Thumbs\.db|\.eslintcache|\.coverage)$)|\.(tsbuildinfo|swp)$/;

/** Whether a path is never part of the code: a workflow file, or litter that is not committed. */
export function isExcluded(path: string, committed: boolean): boolean {
  const mayBeWorkflow = path.startsWith(".") || path.startsWith("openspec/") || path.includes("/.");
  const isWorkflow =
    mayBeWorkflow && path !== layout.config && workflowFiles.some((pattern) => pattern.test(path));
  return isWorkflow || (!committed && litter.test(path));
}

/** Whether a path can be part of a request's change. Code outside the root only affects its checks. */
export function isOwnable(path: string, committed = true): boolean {
  return !path.startsWith("../") && !isExcluded(path, committed);
}
