import { age } from "@peaks/text";
import { type ComponentChildren, type JSX, toChildArray } from "preact";
import { useState } from "preact/hooks";
import { connection } from "./live.js";
import { useRemembered } from "./route.js";

/** Green is kept for what holds now. */
const tones = {
  good: "passed pass current proven proving complete ok delivered holds",
  bad: "blocked failing failed fail damaged lost missing objects stopped unproven broken",
  warn: "question waiting outdated repairing bypassed waived unverified warns incomplete changed doubtful claimed rewritten flaky paused",
  active: "active implementing checking running",
  planned: "specifying specified",
  ready: "ready landing unlanded tested",
};

/** The class that gives a status its colour. */
export function tone(status: string): string {
  const word = status.toLowerCase();
  const found = Object.entries(tones).find(([, words]) => words.split(" ").includes(word));
  return `tone-${found?.[0] ?? "plain"}`;
}

export function Badge({ status, label }: { status: string; label?: string }): JSX.Element {
  return <span class={`badge ${tone(status)}`}>{label ?? status.toLowerCase()}</span>;
}

const reviewers = new Map([
  ["peaks-qa", "QA"],
  ["peaks-mut", "Mutation tests"],
  ["code-review", "Code review"],
  ["security-audit", "Security review"],
  ["perf-audit", "Performance review"],
  ["karpathy-reviewer", "Karpathy review"],
]);

/** An element with a sentence from peaks or from a document, and what is in backticks as code. Without text it is left out. */
export function Words(props: {
  text?: string | false;
  as?: "p" | "span" | "small";
  class?: string;
}): JSX.Element | null {
  const { text, as: Tag = "p" } = props;
  if (!text) return null;
  const named = text.replace(/^[a-z-]+(?=: )/, (source) => reviewers.get(source) ?? source);
  const plain = (part: string): string => part.replace(/\*\*(\S.*?)\*\*/g, "$1");
  const parts = named
    .split(/`([^`\n]+)`/)
    .map((part, at) => (at % 2 ? <code>{part}</code> : plain(part)));
  return <Tag class={props.class}>{parts}</Tag>;
}

export function Age({ at }: { at?: string }): JSX.Element | null {
  if (!at || Number.isNaN(Date.parse(at))) return null;
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {age(new Date(at), new Date())}
    </time>
  );
}

export function Command({ line }: { line: string }): JSX.Element {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(line);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <div class="command">
      <code>{line.split(/( )/).map((word) => (word.trim() ? <span>{word}</span> : word))}</code>
      <button type="button" onClick={copy} aria-live="polite">
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

/** Says so while the server is out of reach. It is in every layer, as a sheet covers the page. */
export function Offline(): JSX.Element | null {
  if (connection.connected) return null;
  return (
    <p role="alert" class="offline tone-warn">
      The board is not answering, so this may be out of date. Run <code>peaks board</code> if it has
      stopped.
    </p>
  );
}

export interface Titled {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: Titled): JSX.Element {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** A panel around a list of `<li>`s. With none it is left out. */
export function Rows({ title, aside, children }: Titled): JSX.Element | null {
  if (toChildArray(children).length === 0) return null;
  return (
    <Panel title={title} aside={aside}>
      <ul class="rows">{children}</ul>
    </Panel>
  );
}

export function textRows(texts: readonly string[]): JSX.Element[] {
  return texts.map((text) => (
    <li>
      <Words as="span" class="grow" text={text} />
    </li>
  ));
}

/** The first of some items, and a button for the rest. */
export function useFirst<T>(
  items: readonly T[],
  limit: number,
): [readonly T[], JSX.Element | null] {
  const [whole, setWhole] = useState(false);
  if (items.length <= limit) return [items, null];
  return [
    whole ? items : items.slice(0, limit),
    <button type="button" class="more" onClick={() => setWhole(!whole)}>
      {whole ? "Show fewer" : `Show ${items.length - limit} more`}
    </button>,
  ];
}

/**
 * Content that is fetched or drawn only once it is unfolded. Under its `id`, it stays as it was left.
 * With no content, there is only the summary.
 */
export function Fold(props: {
  id: string;
  summary: ComponentChildren;
  /** Badges, for the end of the summary. */
  aside?: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [open, setOpen] = useRemembered(`fold ${props.id}`, props.open ?? false);
  const summary = [props.summary, props.aside];
  if (!props.children) return <p class="unfoldable">{summary}</p>;
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && props.children}
    </details>
  );
}

export function Meter({ done, total }: { done: number; total: number }): JSX.Element {
  return (
    <span class="meter">
      <progress value={done} max={total || 1} aria-hidden="true" />
      {done} of {total}
    </span>
  );
}
