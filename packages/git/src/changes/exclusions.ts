import { layout } from "@peaks/runtime-fs";

const workflowFiles = /^(\.peaks|\.work|\.gse|\.worktrees|openspec)\//;
const writtenByPeaks =
  /^\.(claude\/rules\/peaks-[^/]+\.md$|(claude|agents|codex|cursor|gemini)\/skills\/peaks-[^/]+\/)/;

/** What tools leave behind in a project that has not ignored it. */
const litter =
  /(^|\/)((node_modules|__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache|\.nyc_output|\.venv)\/|(\.DS_Store|Thumbs\.db|\.eslintcache|\.coverage)$)|\.(tsbuildinfo|swp)$/;

/** Whether a path is never part of the code: workflow state, or litter that is not committed. */
export function isExcluded(path: string, committed: boolean): boolean {
  if (path === layout.config) return false;
  return workflowFiles.test(path) || writtenByPeaks.test(path) || (!committed && litter.test(path));
}
