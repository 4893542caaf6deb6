/** An ERROR makes a change invalid, a WARNING does so under `strict`, and an INFO never does. */
export interface Finding {
  level: "ERROR" | "WARNING" | "INFO";
  message: string;
  line?: number;
}

export interface Issue extends Finding {
  path: string;
}

function finding(level: Finding["level"]) {
  return (message: string, line?: number): Finding => ({ level, message, line });
}

export const error = finding("ERROR");
export const warning = finding("WARNING");
export const isError = ({ level }: Finding): boolean => level === "ERROR";

export function inFile(path: string, findings: readonly Finding[]): Issue[] {
  return findings.map((each) => ({ ...each, path }));
}

export function describeIssue({ path, line, message }: Issue): string {
  return `${line ? `${path}:${line}` : path}: ${message}`;
}
