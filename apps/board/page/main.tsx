import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Overview } from "../src/overview/overview.js";
import { Columns } from "./columns.js";
import { LinkedDocument, NoteDrawer } from "./document.js";
import { Groups } from "./groups.js";
import { connection, listen, useApi, useClock } from "./live.js";
import { NeedsYou } from "./needs.js";
import { Checkpoints, Plans, Welcome, Worktrees } from "./panels.js";
import { Fold, Offline, textRows } from "./parts.js";
import { RequestDrawer } from "./request.js";
import { link, type Route, useRoute } from "./route.js";
import { Results, SearchBox } from "./search.js";
import { WdDrawer } from "./wd.js";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/board.css";
import "./styles/groups.css";
import "./styles/drawer.css";
import "./styles/document.css";

function Sheet({ route, overview }: { route: Route; overview: Overview }): JSX.Element | null {
  const group = overview.groups.find((each) => each.group === route.group);
  const wd = group?.wds.find(({ id }) => id === route.wd);
  if (route.requestId) return <RequestDrawer target={route} needs={overview.needs} />;
  if (group && wd) return <WdDrawer group={group} wd={wd} overview={overview} />;
  return route.note ? <NoteDrawer name={route.note} /> : null;
}

function Health({ health }: Pick<Overview, "health">): JSX.Element {
  const summary = <b>Problems with the project's files ({health.length})</b>;
  return (
    <section class="health tone-bad" aria-label="Health">
      <Fold id="health" open={health.length <= 3} summary={summary}>
        <ul class="rows">{textRows(health)}</ul>
      </Fold>
    </section>
  );
}

function Project({ overview, query }: { overview: Overview; query: string }): JSX.Element {
  const { project, requests, groups, needs, health } = overview;
  const empty = requests.length + groups.length === 0;
  useEffect(() => {
    document.title = `${needs.length > 0 ? `(${needs.length}) ` : ""}${project} · peaks board`;
  }, [project, needs.length]);
  return (
    <>
      {query && <Results query={query} overview={overview} />}
      {(!empty || needs.length > 0) && <NeedsYou needs={needs} />}
      {health.length > 0 && <Health health={health} />}
      {empty && <Welcome />}
      {requests.length > 0 && <Columns requests={requests} needs={needs} />}
      {groups.length > 0 && <Groups groups={groups} requests={requests} />}
      <div class="tiles">
        <Checkpoints {...overview} />
        <Worktrees {...overview} />
        <Plans {...overview} />
      </div>
    </>
  );
}

function Page(): JSX.Element {
  const { connected } = connection;
  const { data, error } = useApi("overview");
  const [query, setQuery] = useState("");
  const { doc, ...route } = useRoute();
  const { skill, mode } = data?.presence ?? {};
  // No file says that a window has fallen silent, or that a check was killed.
  useClock(data?.requests.some(({ live, checking }) => live || checking) ? changed : undefined);
  return (
    <div class={connected ? "page" : "page stale"}>
      <header class="top">
        <img src="icon.svg" alt="" width="24" height="24" />
        <h1 class="grow">
          peaks <span class="quiet">{data && `/ ${data.project}`}</span>
        </h1>
        <span class="quiet presence">{[skill, mode].filter(Boolean).join(" · ")}</span>
        <SearchBox query={query} onQuery={setQuery} />
        <span role="status" class={connected ? "working live" : "badge tone-warn"}>
          {connected ? "Live" : "Reconnecting…"}
        </span>
        <Offline />
      </header>
      <main>
        {data ? (
          <Project overview={data} query={query.trim()} />
        ) : (
          <p class="welcome">{error ?? "Loading…"}</p>
        )}
        {data && <Sheet key={link(route)} route={route} overview={data} />}
        {data && doc && <LinkedDocument key={doc} path={doc} />}
      </main>
    </div>
  );
}

const draw = (): void => render(<Page />, document.body);
const changed = listen(draw);
draw();
