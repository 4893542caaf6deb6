import { age } from "@peaks/text";
import { type ComponentChildren, type JSX, toChildArray } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const tones = {
  good: ["passed", "pass", "current", "complete", "ok", "delivered"],
  bad: [
    "blocked",
    "block",
    "failing",
    "failed",
    "fail",
    "damaged",
    "lost",
    "missing",
    "return-to-rd",
  ],
  warn: ["waiting", "outdated", "repairing", "bypassed", "unverified", "warn", "changed", "dirty"],
  active: ["active", "implementing"],
  planned: ["specifying", "specified"],
  ready: ["ready"],
};

/** The class that gives a status its colour. */
export function tone(status: string): string {
  const found = Object.entries(tones).find(([, words]) => words.includes(status.toLowerCase()));
  return `tone-${found?.[0] ?? "plain"}`;
}

export function Badge({ status, label }: { status: string; label?: string }): JSX.Element {
  return <span class={`badge ${tone(status)}`}>{label ?? status.toLowerCase()}</span>;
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
      <code>{line}</code>
      <button type="button" onClick={copy} aria-live="polite">
        {copied ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

interface Titled {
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
  return texts.map((text) => <li>{text}</li>);
}

/** A sheet over the board. The browser keeps the focus inside it and closes it on Escape. */
export function Drawer({ title, aside, children }: Titled): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const closeRoute = () => location.assign("#/");
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="drawer" aria-label={title} closedby="any" onClose={closeRoute}>
      <header>
        <div>
          <h1 class="title">{title}</h1>
          <p class="meta">{aside}</p>
        </div>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </header>
      <div class="drawer-body">{children}</div>
    </dialog>
  );
}

/** Content that is fetched or drawn only once it is unfolded. */
export function Fold(props: {
  summary: ComponentChildren;
  open?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{props.summary}</summary>
      {open && props.children}
    </details>
  );
}

export function Meter({ done, total }: { done: number; total: number }): JSX.Element {
  return (
    <span class="meter">
      <progress value={done} max={total || 1} />
      {done} of {total}
    </span>
  );
}
