import { posix } from "node:path";
import type { Request } from "@peaks/requests";
import { attempt, exists, listFiles, readText, updateText } from "@peaks/runtime-fs";
import { hasSecret, headings, lineEnding, oneLine, parseLines } from "@peaks/text";

export interface Retention {
  sliceId: string;
  path: string;
  retained: string[];
  excluded: { path: string; reason: string }[];
}

const signIn = /log[-_]?in|sign[-_]?in|sso|oauth|auth|mfa/i;

const byName: [reason: string, matches: (name: string) => boolean][] = [
  ["browser storage state", (name) => /storage[-_]?state|^auth\.json$/i.test(name)],
  ["a browser trace", (name) => /trace.*\.zip$|\.(har|trace)$/i.test(name)],
  [
    "cookies, headers or tokens",
    (name) => !name.endsWith(".md") && /cookie|header|token/i.test(name),
  ],
  [
    "a screenshot or log of a sign-in flow",
    (name) => /\.(png|jpe?g|gif|webp|webm|mp4|log)$/i.test(name) && signIn.test(name),
  ],
];

const byContent: [reason: string, matches: (text: string) => boolean][] = [
  ["cookies, headers or tokens", hasSecret],
  ["browser storage state", (text) => /"cookies"\s*:\s*\[/.test(text)],
  [
    "a login URL",
    (text) =>
      (text.match(/https?:\/\/\S+/g) ?? []).some((url) =>
        /[/.](log-?in|sign-?in|sso|oauth2?|authorize)\b/i.test(url),
      ),
  ],
];

function whyExcluded(root: string, path: string): string | undefined {
  const named = byName.find(([, matches]) => matches(posix.basename(path)))?.[0];
  if (named) return named;
  const text = attempt(() => readText(root, path));
  if (text === undefined) return "it does not exist";
  return typeof text === "string"
    ? byContent.find(([, matches]) => matches(text))?.[0]
    : "it cannot be checked for secrets";
}

export function retentionPath({ dir }: Request): string {
  return `${dir}/sc/retention-boundary.md`;
}

/** The files that make up a request's record: its documents and the session's attachments. */
function candidates(root: string, request: Request): string[] {
  const attachments = ["prd/source", "ui", "qa", "qa/screenshots", "qa/traces", "qa/logs"].flatMap(
    (folder) =>
      listFiles(root, `${request.dir}/${folder}`)
        .filter(
          (name) => !name.startsWith(".") && (folder === "prd/source" || !name.endsWith(".md")),
        )
        .map((name) => `${request.dir}/${folder}/${name}`),
  );
  const evidence = request.evidence.filter(({ missing }) => !missing);
  return [
    ...[...Object.values(request.paths), ...evidence.map(({ path }) => path)],
    ...attachments,
  ];
}

/** The line numbers, from 0, at which a request's section starts and the next one does. */
function sectionRange(text: string, id: string): [number, number] | undefined {
  const lines = parseLines(text);
  const titles = headings(lines).filter(({ level }) => level === 2);
  const at = titles.findIndex(({ title }) => title === id);
  return at < 0
    ? undefined
    : [(titles[at]?.line ?? 1) - 1, (titles[at + 1]?.line ?? lines.length + 1) - 1];
}

export function hasRetention(root: string, request: Request): boolean {
  return sectionRange(readText(root, retentionPath(request)) ?? "", request.id) !== undefined;
}

/** Writes a request's section of the retention boundary. Files that were added to it earlier stay. */
export async function recordRetention(
  root: string,
  request: Request,
  added: readonly string[] = [],
): Promise<Retention> {
  const result: Retention = {
    sliceId: request.id,
    path: retentionPath(request),
    retained: [],
    excluded: [],
  };
  await updateText(root, result.path, (text = "# Retention boundary\n\n") => {
    const lines = text.split(/\r\n|\n|\r/);
    const [from, to] = sectionRange(text, request.id) ?? [
      lines.at(-1) ? lines.length : lines.length - 1,
      lines.length,
    ];
    const earlier = lines
      .slice(from, to)
      .flatMap((line) => /^- (?:keep|leave out): `(.+)`/.exec(line)?.[1] ?? []);
    for (const path of new Set([
      ...candidates(root, request),
      ...earlier.filter((each) => exists(root, each)),
      ...added,
    ])) {
      const reason = whyExcluded(root, path);
      if (reason) result.excluded.push({ path, reason });
      else result.retained.push(path);
    }
    const kept = result.retained.map((path) => `- keep: \`${oneLine(path)}\``);
    const left = result.excluded.map(
      ({ path, reason }) => `- leave out: \`${oneLine(path)}\` (${reason})`,
    );
    const gap = lines[from - 1] ? [""] : [];
    return lines
      .toSpliced(from, to - from, ...gap, `## ${request.id}`, "", ...kept, ...left, "")
      .join(lineEnding(text));
  });
  return result;
}
