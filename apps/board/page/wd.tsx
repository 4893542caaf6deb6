import type { JSX } from "preact";
import type { Card } from "../src/overview/card.js";
import type { GroupView, WdState, WdView } from "../src/overview/groups.js";
import type { Overview } from "../src/overview/overview.js";
import { Document } from "./document.js";
import { Drawer } from "./drawer.js";
import { OwnNeeds } from "./needs.js";
import { Rows, textRows, tone, Words } from "./parts.js";
import { link, requestRoute } from "./route.js";

const labels: Partial<Record<WdState, string>> = { UNLANDED: "to land" };

export function stateLabel({ state }: WdView): string {
  return labels[state] ?? state.toLowerCase();
}

/** A blocked definition only awaits its turn, which is no alarm. */
export function stateTone({ state }: WdView): string {
  if (state === "CLAIMED") return tone("active");
  return state === "BLOCKED" ? "tone-plain awaiting" : tone(state);
}

function State({ wd }: { wd: WdView }): JSX.Element {
  return <span class={`badge ${stateTone(wd)}`}>{stateLabel(wd)}</span>;
}

export function cardOf(wd: WdView, requests: readonly Card[]): Card | undefined {
  return requests.find(({ requestId }) => requestId === wd.requestId);
}

/** Who has a definition that is under way: a window of this clone, or else whoever claimed it. */
export function holderOf({ state, holder }: WdView, card?: Card): string | undefined {
  if (state === "COMPLETE") return undefined;
  const place = card?.worktree ? ` in ${card.worktree}` : "";
  if (state === "UNLANDED") return `Passed${place}`;
  const until = holder?.until ? ` until ${new Date(holder.until).toLocaleString()}` : "";
  const claim = holder && `Claimed by ${holder.owner}${until}`;
  if (state !== "SPECIFYING" && state !== "IMPLEMENTING" && state !== "STOPPED") return claim;
  if (!card || card.step === "done") return claim ?? "Claimed, with no open request in this clone";
  const here = card.window ? `window ${card.window}` : `session ${card.sessionId}`;
  return claim ? `${claim}, with ${here}${place}` : `Held by ${here}${place}`;
}

export function WdLine({ group, wd }: { group: string; wd: WdView }): JSX.Element {
  return (
    <>
      <code>{wd.id}</code>
      <a class="grow" href={link({ group, wd: wd.id })}>
        {wd.title || wd.id}
      </a>
      <State wd={wd} />
    </>
  );
}

function wdRows({ group, wds }: GroupView, isListed: (wd: WdView) => boolean): JSX.Element[] {
  return wds.filter(isListed).map((wd) => (
    <li>
      <WdLine group={group} wd={wd} />
    </li>
  ));
}

export function WdDrawer(props: { group: GroupView; wd: WdView; overview: Overview }): JSX.Element {
  const { wd, overview } = props;
  const { group } = props.group;
  const card = cardOf(wd, overview.requests);
  const isOwn = (need: Overview["needs"][number]) =>
    need.group === group && need.wds?.includes(wd.id);
  const aside = (
    <>
      <code>
        {group} · {wd.id}
      </code>
      <State wd={wd} />
      {holderOf(wd, card)}
      {card && <a href={link(requestRoute(card))}>Open its request</a>}
    </>
  );
  return (
    <Drawer title={wd.title || wd.id} aside={aside}>
      <Words class="why tone-bad" text={wd.state === "DAMAGED" && wd.why} />
      <OwnNeeds needs={overview.needs.filter(isOwn)} />
      <Rows title="Waiting for">
        {wdRows(props.group, ({ id }) => wd.waitsFor.includes(id))}
        {textRows(wd.otherBlockers)}
      </Rows>
      <Rows title="Needed by">{wdRows(props.group, ({ needs }) => needs.includes(wd.id))}</Rows>
      <Document path={wd.path} />
    </Drawer>
  );
}
