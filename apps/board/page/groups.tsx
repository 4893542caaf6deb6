import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Card } from "../src/overview/card.js";
import type { GroupView, WdState, WdView } from "../src/overview/groups.js";
import type { Overview } from "../src/overview/overview.js";
import { Graph } from "./graph.js";
import { Command, Fold, Meter, Panel, useFirst, Words } from "./parts.js";
import { link, useRemembered } from "./route.js";
import { cardOf, holderOf, WdLine } from "./wd.js";

/** A larger group opens as a list, as its whole graph would be too small to read. */
const MAX_DRAWN = 12;
/** Fitted to the page, a larger graph is a smudge, so it opens with only the definitions that are next. */
const [MAX_DRAWN_WHOLE, NEXT_DRAWN] = [60, 24];
const UNFOLDED = 3;

const sections: { title: string; states: WdState[]; first: number }[] = [
  { title: "Can start", states: ["SPECIFIED", "READY"], first: 12 },
  { title: "Held up", states: ["DAMAGED", "STOPPED", "UNLANDED"], first: 12 },
  { title: "Under way", states: ["IMPLEMENTING", "SPECIFYING", "CLAIMED"], first: 12 },
  { title: "Waiting", states: ["BLOCKED"], first: 6 },
  { title: "Complete", states: ["COMPLETE"], first: 3 },
];

interface Props {
  group: GroupView;
  requests: Card[];
}

function WdRow({ wd, group: { group, wds }, requests }: Props & { wd: WdView }): JSX.Element {
  const awaited = wds.filter(({ id }) => wd.waitsFor.includes(id));
  const remarks = [wd.why, holderOf(wd, cardOf(wd, requests)), ...wd.otherBlockers];
  return (
    <li>
      <WdLine group={group} wd={wd} />
      {awaited.length > 0 && (
        <p class="detail">
          Waiting for{" "}
          {awaited.map(({ id, title }, at) => (
            <>
              {at > 0 && " · "}
              <a href={link({ group, wd: id })}>
                {id} {title}
              </a>
            </>
          ))}
        </p>
      )}
      {remarks.map((text) => (
        <Words class="detail" text={text} />
      ))}
    </li>
  );
}

function Section({ title, states, first, ...props }: Props & (typeof sections)[number]) {
  const wds = states.flatMap((state) => props.group.wds.filter((wd) => wd.state === state));
  const [shown, more] = useFirst(wds, first);
  if (wds.length === 0) return null;
  return (
    <div class="wds">
      <h3>
        {title} <span class="count">{wds.length}</span>
      </h3>
      <ul class="rows" aria-label={title}>
        {shown.map((wd) => (
          <WdRow key={wd.path} wd={wd} {...props} />
        ))}
      </ul>
      {more}
    </div>
  );
}

/** The definitions whose turn is nearest: those that wait for no other, then those that wait only for them, and so on. */
function nextInTurn(wds: readonly WdView[]): WdView[] {
  const chosen = new Set<string>();
  const isDue = ({ id, state, waitsFor }: WdView): boolean =>
    state !== "COMPLETE" && !chosen.has(id) && waitsFor.every((other) => chosen.has(other));
  while (chosen.size < NEXT_DRAWN && wds.some(isDue))
    for (const { id } of wds.filter(isDue).slice(0, NEXT_DRAWN - chosen.size)) chosen.add(id);
  return wds.filter(({ id }) => chosen.has(id));
}

function Drawing({ group, wds }: GroupView): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const next = wds.length > MAX_DRAWN_WHOLE ? nextInTurn(wds) : [];
  return (
    <>
      {next.length > 0 && (
        <button type="button" onClick={() => setWhole(!isWhole)}>
          {isWhole
            ? `Draw the next ${next.length}`
            : `These ${next.length} are next. Draw all ${wds.length}`}
        </button>
      )}
      <Graph key={`${isWhole}`} group={group} wds={isWhole || next.length === 0 ? wds : next} />
    </>
  );
}

function Group(props: Props): JSX.Element {
  const { group, wds, command } = props.group;
  const [isDrawn, setDrawn] = useRemembered(`graph ${group}`, wds.length <= MAX_DRAWN);
  return (
    <div class="group">
      <div class="switch">
        <button type="button" aria-pressed={!isDrawn} onClick={() => setDrawn(false)}>
          List
        </button>
        <button type="button" aria-pressed={isDrawn} onClick={() => setDrawn(true)}>
          Graph
        </button>
      </div>
      <Command line={String(command)} />
      {wds.length === 0 ? (
        <p class="quiet grow">It has no work definitions yet.</p>
      ) : isDrawn ? (
        <Drawing {...props.group} />
      ) : (
        sections.map((section) => <Section key={section.title} {...section} {...props} />)
      )}
    </div>
  );
}

export function Groups({ groups, requests }: Pick<Overview, "groups" | "requests">): JSX.Element {
  return (
    <Panel title="Work groups">
      {groups.map((group, index) => (
        <Fold
          key={group.group}
          id={`group ${group.group}`}
          open={index < UNFOLDED}
          summary={
            <span class="grow">
              <b>{group.group}</b> <span class="goal quiet">{group.goal}</span>
            </span>
          }
          aside={<Meter done={group.summary.complete} total={group.summary.total} />}
        >
          <Group group={group} requests={requests} />
        </Fold>
      ))}
    </Panel>
  );
}
