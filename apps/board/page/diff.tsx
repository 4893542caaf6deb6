import { diffWordsWithSpace } from "diff";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { ChangedFile, FileDiff } from "../src/request/diff.js";
import { useApi } from "./live.js";
import { Badge, Fold, Panel, useFirst } from "./parts.js";
import { link, type Route } from "./route.js";

/** Lines are drawn this many at a time, and the page answers in between. */
const CHUNK = 250;
const MAX_LINE = 2000;
const [UNFOLDED, LISTED] = [8, 50];

interface Row {
  /** `+`, `-`, a space, or `@` for a remark between lines. */
  mark: string;
  text: string;
  old?: number;
  fresh?: number;
  /** The line that it replaces, or that replaces it. */
  twin?: Row;
}

/** Where some lines are replaced by as many, each is paired with its counterpart. */
function pair(rows: Row[]): void {
  const marks = rows.map(({ mark }) => mark).join("");
  for (const { index, 1: gone = "", 2: come = "" } of marks.matchAll(/(-+)(\+*)/g)) {
    if (gone.length !== come.length) continue;
    for (const [at, row] of rows.slice(index, index + gone.length).entries()) {
      row.twin = rows[index + gone.length + at];
      if (row.twin) row.twin.twin = row;
    }
  }
}

function rowsOf({ hunks }: FileDiff): Row[] {
  const rows = hunks.flatMap(({ oldStart, newStart, text: patch }): Row[] => {
    let [old, fresh] = [oldStart, newStart];
    const lines = patch.split("\n").map((line): Row => {
      const [mark, rest] = [line[0] ?? " ", line.slice(1)];
      const text = rest.length > MAX_LINE ? `${rest.slice(0, MAX_LINE)} [line cut]` : rest;
      if (mark === "\\") return { mark: "@", text: text.trim() };
      if (mark === "+") return { mark, text, fresh: fresh++ };
      return { mark, text, old: old++, fresh: mark === "-" ? undefined : fresh++ };
    });
    return newStart > 1 ? [{ mark: "@", text: `From line ${newStart}` }, ...lines] : lines;
  });
  pair(rows);
  return rows;
}

/** A line with the words that changed marked, unless it was rewritten whole. */
function marked({ mark, text, twin }: Row): ComponentChildren {
  const [old, fresh] = mark === "-" ? [text, twin?.text] : [twin?.text, text];
  if (old === undefined || fresh === undefined) return text;
  const parts = diffWordsWithSpace(old, fresh, { maxEditLength: 12 });
  if (!parts) return text;
  return parts
    .filter((part) => !(mark === "-" ? part.added : part.removed))
    .map(({ value, added, removed }) => (added || removed ? <mark>{value}</mark> : value));
}

const classes: Record<string, string> = { "+": "added", "-": "removed", "@": "gap" };

function Chunk({ rows, from }: { rows: Row[]; from: number }): JSX.Element {
  return useMemo(() => {
    const own = rows.slice(from, from + CHUNK);
    return (
      <div class="chunk" style={{ containIntrinsicHeight: `auto ${own.length * 18}px` }}>
        {own.map((row) => (
          <div class={classes[row.mark]} data-old={row.old} data-new={row.fresh}>
            <span data-mark={row.mark === "@" ? "" : row.mark}>{marked(row)}</span>
          </div>
        ))}
      </div>
    );
  }, [rows, from]);
}

function Lines({ diff }: { diff: FileDiff }): JSX.Element {
  const rows = useMemo(() => rowsOf(diff), [diff]);
  const [drawn, setDrawn] = useState(1);
  const chunks = Math.ceil(rows.length / CHUNK);
  useEffect(() => {
    const timer = drawn < chunks ? setTimeout(() => setDrawn(drawn + 1)) : undefined;
    return () => clearTimeout(timer);
  }, [drawn, chunks]);
  return (
    <div class="diff" aria-busy={drawn < chunks}>
      {diff.remark && <p class="quiet">{diff.remark}</p>}
      {Array.from({ length: Math.min(drawn, chunks) }, (_, at) => (
        <Chunk rows={rows} from={at * CHUNK} />
      ))}
    </div>
  );
}

function Diff({ target, file }: { target: Route; file: ChangedFile }): JSX.Element {
  const { data, error } = useApi("diff", { ...target, path: file.path }, file.stamp);
  return data ? <Lines diff={data} /> : <p class="quiet">{error ?? "Loading…"}</p>;
}

/** A request's own change, file by file. */
export function Change({ target, files }: { target: Route; files: ChangedFile[] }) {
  const [shown, more] = useFirst(files, LISTED);
  if (files.length === 0) return null;
  return (
    <Panel title="Changed files" aside={<span class="count">{files.length}</span>}>
      {shown.map((file, at) => (
        <Fold
          key={file.path}
          id={link({ ...target, path: file.path })}
          open={at < UNFOLDED}
          summary={<code class="grow">{file.path}</code>}
          aside={<Badge status="" label={file.status} />}
        >
          <Diff target={target} file={file} />
        </Fold>
      ))}
      {more}
    </Panel>
  );
}
