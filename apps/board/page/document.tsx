import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ShownDocument } from "../src/overview/document.js";
import { Drawer } from "./drawer.js";
import { type Answer, useApi } from "./live.js";
import { renderMarkdown } from "./markdown.js";
import { Badge } from "./parts.js";

function Markdown({ path, text }: ShownDocument): JSX.Element {
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (article.current) renderMarkdown(article.current, path, text);
  }, [path, text]);
  return (
    <div class="document">
      <p class="path">{path}</p>
      <article class="prose" ref={article} />
    </div>
  );
}

/** A check's output, scrolled to where it failed. */
function Log({ text, failureAt }: ShownDocument): JSX.Element {
  const frame = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = frame.current?.querySelector("mark");
    if (mark) frame.current?.scrollTo(0, mark.offsetTop - 60);
  }, [text]);
  const lines = text.trimEnd().split("\n");
  const at = failureAt ?? lines.length;
  const before = lines.slice(0, at).map((line) => `${line}\n`);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it.
    <pre class="log" ref={frame} tabIndex={0}>
      {text.trim() ? before.join("") : "It printed nothing."}
      {at < lines.length && <mark>{lines[at]}</mark>}
      {`\n${lines.slice(at + 1).join("\n")}`.trimEnd()}
    </pre>
  );
}

function Shown({ data, error, passed }: Answer<ShownDocument> & { passed?: boolean }): JSX.Element {
  if (!data) return <p class="quiet">{error ?? "Loading…"}</p>;
  if (!/\.log$/i.test(data.path)) return <Markdown {...data} />;
  return <Log {...data} failureAt={passed ? undefined : data.failureAt} />;
}

/** A document or a log. The log of a check that `passed` has no failure to point at. */
export function Document({ path, passed }: { path: string; passed?: boolean }): JSX.Element {
  return <Shown {...useApi("document", { path })} passed={passed} />;
}

/** A document that another one links to. Closing it goes back to that. */
export function LinkedDocument({ path }: { path: string }): JSX.Element {
  return (
    <Drawer title={path.replace(/.*\//, "")} aside="Linked document" onClose={() => history.back()}>
      <Document path={path} />
    </Drawer>
  );
}

export function NoteDrawer({ name }: { name: string }): JSX.Element {
  const answer = useApi("note", { name });
  const aside = <>Memory {answer.data && <Badge status="" label={answer.data.kind} />}</>;
  return (
    <Drawer title={answer.data?.title ?? name} aside={aside}>
      <Shown {...answer} />
    </Drawer>
  );
}
