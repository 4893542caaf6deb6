import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Overview } from "../src/overview/overview.js";
import { useApi } from "./live.js";
import { Age, Badge, Command, Meter, Panel, Rows } from "./parts.js";
import { link } from "./route.js";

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

export function Saved({
  checkpoints,
  worktrees,
}: Pick<Overview, "checkpoints" | "worktrees">): JSX.Element {
  return (
    <>
      <Rows
        title="Worktrees"
        items={worktrees}
        row={({ path, branch, verdict, dirty, detail }) => (
          <>
            <code class="grow">
              {path === "." ? "" : `${path} · `}
              {branch ?? "detached HEAD"}
            </code>
            {dirty && <Badge status="dirty" />}
            <Badge status={verdict} label={verdict} />
            {detail && <p class="detail">{detail}</p>}
          </>
        )}
      />
      <Rows
        title="Checkpoints"
        items={checkpoints}
        row={({ requestId, step, reason, createdAt, note, currentPlan, openQuestions }) => (
          <>
            <span class="grow">
              {requestId ?? "No request"} <span class="quiet">· {step ?? reason}</span>
            </span>
            <Age at={createdAt} />
            {[note, currentPlan, ...openQuestions].filter(Boolean).map((text) => (
              <p class="detail">{text}</p>
            ))}
          </>
        )}
      />
    </>
  );
}

export function Plans({ changes, sprint }: Pick<Overview, "changes" | "sprint">): JSX.Element {
  return (
    <>
      <Rows
        title="OpenSpec changes"
        items={changes}
        row={({ id, status, completedTasks, totalTasks }) => (
          <>
            <span class="grow">{id}</span>
            {status === "damaged" ? (
              <Badge status={status} />
            ) : (
              <Meter done={completedTasks} total={totalTasks} />
            )}
          </>
        )}
      />
      {sprint && (
        <Panel title="Sprint">
          <p>{sprint.text}</p>
          <Command line={sprint.command} />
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
