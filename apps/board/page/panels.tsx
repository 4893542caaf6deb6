import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { LastSaved, Overview } from "../src/overview/overview.js";
import { type Answer, link, useApi } from "./live.js";
import { Age, Badge, Command, Meter, Panel, Rows } from "./parts.js";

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

function Results({ query }: { query: string }): JSX.Element {
  const { data, error } = useApi("search", { query });
  if (!data?.results.length)
    return <p class="quiet">{error ?? (data ? "No note matches." : "Searching…")}</p>;
  return (
    <ul class="rows">
      {data.results.map(({ name, title, kind, snippet }) => (
        <li key={name}>
          <a class="grow" href={link({ note: name })}>
            {title}
          </a>
          <Badge status="" label={kind} />
          <p class="detail">{snippet}</p>
        </li>
      ))}
      {data.omitted > 0 && <li class="quiet">and {data.omitted} more</li>}
    </ul>
  );
}

export function Memory({ memory }: Pick<Overview, "memory">): JSX.Element {
  const [query, setQuery] = useState("");
  return (
    <Panel title="Memory" aside={<span class="count">{memory.total}</span>}>
      <input
        type="search"
        aria-label="Search memory"
        placeholder="Search decisions, rules and lessons"
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      <div aria-live="polite">{query.trim() && <Results query={query} />}</div>
    </Panel>
  );
}

export function Checkpoints({ checkpoints, worktrees }: LastSaved): JSX.Element {
  return (
    <>
      <Rows title="Worktrees">
        {worktrees.map(({ path, branch, verdict, dirty, detail }) => (
          <li>
            <code class="grow">
              {path === "." ? "" : `${path} · `}
              {branch ?? "detached HEAD"}
            </code>
            {dirty && <Badge status="dirty" />}
            <Badge status={verdict} label={verdict} />
            {detail && <p class="detail">{detail}</p>}
          </li>
        ))}
      </Rows>
      <Rows title="Checkpoints">
        {checkpoints.map(
          ({ requestId, step, reason, createdAt, note, currentPlan, openQuestions }) => (
            <li>
              <span class="grow">
                {requestId ?? "No request"} <span class="quiet">· {step ?? reason}</span>
              </span>
              <Age at={createdAt} />
              {[note, currentPlan, ...openQuestions].filter(Boolean).map((text) => (
                <p class="detail">{text}</p>
              ))}
            </li>
          ),
        )}
      </Rows>
    </>
  );
}

export function Plans({ changes, sprint }: Pick<Overview, "changes" | "sprint">): JSX.Element {
  return (
    <>
      <Rows title="OpenSpec changes">
        {changes.map(({ id, status, completedTasks, totalTasks }) => (
          <li>
            <span class="grow">{id}</span>
            {status === "damaged" ? (
              <Badge status={status} />
            ) : (
              <Meter done={completedTasks} total={totalTasks} />
            )}
          </li>
        ))}
      </Rows>
      {sprint && (
        <Panel title="Sprint">
          <p>{sprint.text}</p>
          <Command line={String(sprint.command)} />
        </Panel>
      )}
    </>
  );
}

export function Welcome(): JSX.Element {
  return (
    <section class="welcome">
      <img src="/icon.svg" alt="" width="48" height="48" />
      <h2>No requests yet</h2>
      <p>Start one, or ask your agent to. Its card appears here and moves as each gate passes.</p>
      <Command line={'peaks start "Describe the change"'} />
      <p>For a larger goal that several agents share, make a work group.</p>
      <Command line={'peaks work create "Describe the goal"'} />
    </section>
  );
}
