/** An ERROR makes a change invalid, a WARNING does so under `strict`, and an INFO never does. */
export interface Finding {
  level: "ERROR" | "WARNING" | "INFO";
  message: string;
  line?: number;
}

export interface Issue extends Finding {
  path: string;
}

export const error = (message: string, line?: number): Finding => ({
  level: "ERROR",
  message,
  line,
});

export const warning = (message: string, line?: number): Finding => ({
  level: "WARNING",
  message,
  line,
});

export const isError = ({ level }: Finding): boolean => level === "ERROR";

export function inFile(path: string, findings: readonly Finding[]): Issue[] {
  return findings.map((finding) => ({ ...finding, path }));
}

export function describeIssue({ path, line, message }: Issue): string {
  return `${line ? `${path}:${line}` : path}: ${message}`;
}
