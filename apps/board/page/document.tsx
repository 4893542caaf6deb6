import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Answer } from "./live.js";
import { useApi } from "./live.js";

// HTML in a document is shown as it was typed, and an image as a link, so nothing is fetched.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable("image");

function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(
    () => DOMPurify.sanitize(markdown.render(text), { FORBID_ATTR: ["style"] }),
    [text],
  );
  return <article class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Shown({ data, error }: Answer<{ path: string; text: string }>): JSX.Element {
  if (!data) return <p class="quiet">{error ?? "Loading…"}</p>;
  if (data.path.endsWith(".log"))
    return <pre class="log">{data.text.trimEnd() || "It printed nothing."}</pre>;
  return (
    <div class="document">
      <p class="path">{data.path}</p>
      <Markdown text={data.text} />
    </div>
  );
}

export function Document({ path }: { path: string }): JSX.Element {
  return <Shown {...useApi("document", { path })} />;
}

export function Note({ name }: { name: string }): JSX.Element {
  return <Shown {...useApi("note", { name })} />;
}
