import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import type { Overview } from "../src/overview/overview.js";
import { Columns, isStuck } from "./columns.js";
import { Groups, WdDrawer } from "./groups.js";
import { connection, listen, useApi, useClock, useRoute } from "./live.js";
import { Checkpoints, Memory, Note, Plans, Welcome } from "./panels.js";
import { Badge, Command, Drawer, Fold, textRows } from "./parts.js";
import { RequestDrawer } from "./request.js";
import "./styles/base.css";
import "./styles/board.css";
import "./styles/drawer.css";

function Opened({ overview }: { overview: Overview }): JSX.Element | null {
  const route = useRoute();
  const wd = overview.groups
    .find(({ group }) => group === route.group)
    ?.wds.find(({ id }) => id === route.wd);
  if (route.requestId) return <RequestDrawer key={JSON.stringify(route)} target={route} />;
  if (wd) return <WdDrawer wd={wd} requests={overview.requests} />;
  if (!route.note) return null;
  return (
    <Drawer title={route.note} aside="Memory">
      <Note name={route.note} />
    </Drawer>
  );
}

function Headline({ overview: { project, requests, next } }: { overview: Overview }): JSX.Element {
  const open = requests.filter(({ step }) => step !== "done").length;
  const stuck = requests.filter(isStuck).length;
  useEffect(() => {
    document.title = `${stuck > 0 ? `(${stuck}) ` : ""}${project} · peaks board`;
  }, [project, stuck]);
  return (
    <div class="headline">
      <p class="totals">
        <span>
          <b>{open}</b> open
        </span>
        <span class={stuck > 0 ? "tone-bad" : ""}>
          <b>{stuck}</b> {stuck === 1 ? "needs" : "need"} attention
        </span>
        <span>
          <b>{requests.length - open}</b> done
        </span>
      </p>
      {next && (
        <div class="next">
          <span class="quiet">Next</span>
          <Command line={next} />
        </div>
      )}
    </div>
  );
}

function Health({ health }: Pick<Overview, "health">): JSX.Element {
  return (
    <section class="health tone-bad" aria-label="Health">
      <Fold
        open={health.length <= 3}
        summary={<b>Problems with the project's files ({health.length})</b>}
      >
        <ul class="rows">{textRows(health)}</ul>
      </Fold>
    </section>
  );
}

function Project({ overview }: { overview: Overview }): JSX.Element {
  const { requests, groups, health } = overview;
  const empty = requests.length + groups.length === 0;
  return (
    <main>
      {!empty && <Headline overview={overview} />}
      {health.length > 0 && <Health health={health} />}
      {empty ? <Welcome /> : <Columns requests={requests} />}
      <div class={groups.length > 0 ? "lower beside" : "lower"}>
        {groups.length > 0 && <Groups groups={groups} />}
        <aside>
          <Memory memory={overview.memory} />
          <Plans {...overview} />
          <Checkpoints {...overview} />
        </aside>
      </div>
      <Opened overview={overview} />
    </main>
  );
}

function Page(): JSX.Element {
  const { connected } = connection;
  const { data, error } = useApi("overview");
  // A window that falls silent stops counting as live, and no file says so.
  useClock(data?.requests.some(({ live }) => live) ? changed : undefined);
  const { skill, mode, gate } = data?.presence ?? {};
  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="24" height="24" />
        <h1 class="grow">
          peaks <span class="quiet">{data && `/ ${data.project}`}</span>
        </h1>
        <span class="quiet presence">{[skill, mode, gate].filter(Boolean).join(" · ")}</span>
        {data?.health.length === 0 && <Badge status="ok" label="Healthy" />}
        <span role="status" class={connected ? "working" : "badge tone-warn"}>
          {connected ? "Live" : "Reconnecting…"}
        </span>
      </header>
      {data ? <Project overview={data} /> : <p class="welcome">{error ?? "Loading…"}</p>}
    </>
  );
}

const draw = (): void => render(<Page />, document.body);
const changed = listen(draw);
draw();
