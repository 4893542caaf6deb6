import type { JSX } from "preact";
import type { Card } from "../src/overview/card.js";
import type { GroupView, WdView } from "../src/overview/groups.js";
import { Document } from "./document.js";
import { Graph } from "./graph.js";
import { Badge, Command, Drawer, Fold, Meter, Panel, Rows } from "./parts.js";
import { requestLink } from "./route.js";

const UNFOLDED = 3;

export function Groups({ groups }: { groups: GroupView[] }): JSX.Element {
  return (
    <Panel title="Work groups">
      {groups.map(({ group, goal, summary, wds, command }, index) => (
        <Fold
          key={group}
          open={index < UNFOLDED}
          summary={
            <>
              <b>{group}</b>
              <span class="grow quiet">{goal}</span>
              <Meter done={summary.complete} total={summary.total} />
            </>
          }
        >
          {wds.length > 0 ? (
            <Graph group={group} wds={wds} />
          ) : (
            <p class="quiet">It has no work definitions yet.</p>
          )}
          <Command line={command} />
        </Fold>
      ))}
    </Panel>
  );
}

export function WdDrawer({ wd, requests }: { wd: WdView; requests: Card[] }): JSX.Element {
  const card = requests.find(({ requestId }) => requestId === wd.requestId);
  return (
    <Drawer
      title={wd.title || wd.id}
      aside={
        <>
          <Badge status={wd.status} />
          <code>{wd.id}</code>
          {card && <a href={requestLink(card)}>Open its request</a>}
        </>
      }
    >
      <Rows title="Waiting for" items={wd.blockers} row={(blocker) => blocker} />
      <Document path={wd.path} />
    </Drawer>
  );
}
