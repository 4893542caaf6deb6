import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Overview } from "../src/overview/overview.js";
import { useApi } from "./live.js";
import { Badge, Panel, useFirst } from "./parts.js";
import { link, requestRoute } from "./route.js";

/** It is the first stop of the Tab key, and `/` goes to it from anywhere on the board. */
export function SearchBox(props: { query: string; onQuery(query: string): void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      input.current?.focus();
    });
  }, []);
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search memory and work"
      aria-keyshortcuts="/"
      placeholder="Search memory and work  /"
      value={props.query}
      onInput={({ currentTarget }) => props.onQuery(currentTarget.value)}
    />
  );
}

function Notes({ query }: { query: string }): JSX.Element {
  const [wholeFor, setWholeFor] = useState("");
  const { data, error } = useApi("search", { query, all: `${wholeFor === query}` });
  const total = (
    <span class="count" aria-live="polite">
      {data?.total}
    </span>
  );
  return (
    <Panel title="Memory" aside={total}>
      {!data?.results.length && (
        <p class="quiet">{error ?? (data ? "No note matches." : "Searching…")}</p>
      )}
      <ul class="rows">
        {data?.results.map(({ name, title, kind, snippet }) => (
          <li key={name}>
            <a class="grow" href={link({ note: name })}>
              {title}
            </a>
            <Badge status="" label={kind} />
            <p class="detail">{snippet}</p>
          </li>
        ))}
      </ul>
      {!!data?.omitted && (
        <button type="button" class="more" onClick={() => setWholeFor(query)}>
          Show {data.omitted} more
        </button>
      )}
    </Panel>
  );
}

function Work({ query, overview }: { query: string; overview: Overview }): JSX.Element {
  const words = query.toLowerCase().split(/\s+/);
  const found = [
    ...overview.requests.map((card) => ({
      title: card.title,
      id: card.requestId,
      route: requestRoute(card),
    })),
    ...overview.groups.flatMap(({ group, wds }) =>
      wds.map(({ id, title }) => ({ title, id: `${group} ${id}`, route: { group, wd: id } })),
    ),
  ].filter(({ id, title }) => words.every((word) => `${id} ${title}`.toLowerCase().includes(word)));
  const [shown, more] = useFirst(found, 10);
  return (
    <Panel title="Matching work" aside={<span class="count">{found.length}</span>}>
      {found.length === 0 && <p class="quiet">No request or work definition matches.</p>}
      <ul class="rows">
        {shown.map(({ id, title, route }) => (
          <li key={link(route)}>
            <a class="grow" href={link(route)}>
              {title || id}
            </a>
            <code class="quiet">{id}</code>
          </li>
        ))}
      </ul>
      {more}
    </Panel>
  );
}

export function Results(props: { query: string; overview: Overview }): JSX.Element {
  return (
    <div class="tiles">
      <Notes query={props.query} />
      <Work {...props} />
    </div>
  );
}
