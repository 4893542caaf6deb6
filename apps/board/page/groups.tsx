import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Card } from "../src/overview/card.js";
import type { GroupView, WdView } from "../src/overview/overview.js";
import type { Layout, Point, Shape } from "./layout-worker.js";
import { link, requestLink } from "./live.js";
import { Document } from "./panels.js";
import { Badge, Command, Drawer, Fold, Meter, Panel, Rows, textRows, tone } from "./parts.js";

const NODE = { width: 184, height: 52 };

/** The layout, or why there is none. It is kept while only statuses and titles change. */
function useLayout(wds: WdView[]): Layout | string {
  const [layout, setLayout] = useState<Layout | string>("Drawing…");
  const nodes: Shape["nodes"] = wds.map(({ id, needs }) => [id, needs]);
  const shape = JSON.stringify({ size: NODE, nodes } satisfies Shape);
  useEffect(() => {
    const worker = new Worker("/layout-worker.js");
    worker.onmessage = ({ data }: MessageEvent<Layout>) => setLayout(data);
    worker.onerror = () => setLayout("This graph could not be drawn.");
    worker.postMessage(JSON.parse(shape));
    return () => worker.terminate();
  }, [shape]);
  return layout;
}

/** From one node's right side to another's left, through the bends that go round other nodes. */
function curve(from: Point, to: Point, points: Point[]): string {
  const reach = NODE.width / 2;
  const bends = points.length > 3 ? points.slice(1, -1) : [];
  const stops = [{ ...from, x: from.x + reach }, ...bends, { ...to, x: to.x - reach - 2 }];
  return stops
    .map(({ x, y }, index) => {
      const last = stops[index - 1];
      if (!last) return `M${x} ${y}`;
      const middle = (last.x + x) / 2;
      return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`;
    })
    .join("");
}

function Edges({ layout: { width, height, nodes, edges } }: { layout: Layout }): JSX.Element {
  return (
    <svg width={width} height={height} aria-hidden="true">
      {edges.map(({ from, to, points }) => {
        const [start, end] = [nodes.get(from), nodes.get(to)];
        return start && end && <path d={`${curve(start, end, points)}m-5-4l5 4-5 4`} />;
      })}
    </svg>
  );
}

/** A graph that is larger than its frame opens where the work is. */
function showFrontier(frame: HTMLElement): void {
  const node =
    frame.querySelector<HTMLElement>(".node:not(.tone-good, .waiting)") ??
    frame.querySelector<HTMLElement>(".node");
  if (!node) return;
  frame.scrollTo(node.offsetLeft - frame.clientWidth / 2, node.offsetTop - frame.clientHeight / 2);
}

function Graph({ group, wds }: { group: string; wds: WdView[] }): JSX.Element {
  const layout = useLayout(wds);
  const frame = useRef<HTMLDivElement>(null);
  const drawn = typeof layout !== "string";
  useEffect(() => {
    if (frame.current) showFrontier(frame.current);
  }, [drawn]);
  if (!drawn) return <p class="quiet">{layout}</p>;
  return (
    <div class="graph" ref={frame}>
      <div>
        <Edges layout={layout} />
        {wds.map(({ id, title, status, blockers, path }) => {
          const at = layout.nodes.get(id);
          if (!at) return null;
          return (
            <a
              key={path}
              class={`node ${status === "BLOCKED" ? "waiting" : tone(status)}`}
              href={link({ group, wd: id })}
              title={[title, ...blockers].join("\n")}
              style={{
                left: `${at.x}px`,
                top: `${at.y}px`,
                width: `${NODE.width}px`,
                height: `${NODE.height}px`,
              }}
            >
              <small>
                {id} <span class="status">{status.toLowerCase()}</span>
              </small>
              <span class="title">{title}</span>
            </a>
          );
        })}
      </div>
    </div>
  );
}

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
          <Command line={String(command)} />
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
      <Rows title="Waiting for">{textRows(wd.blockers)}</Rows>
      <Document path={wd.path} />
    </Drawer>
  );
}
