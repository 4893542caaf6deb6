import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { WdView } from "../src/overview/groups.js";
import type { Layout, Point, Shape } from "./layout-worker.js";
import { connection } from "./live.js";
import { link } from "./route.js";
import { stateLabel, stateTone } from "./wd.js";

const NODE_WIDTH = 184;
const [FRAME_PADDING, MAX_FRAME_HEIGHT] = [14, 620];
const frameStyle = {
  padding: `${FRAME_PADDING}px`,
  maxHeight: `${MAX_FRAME_HEIGHT + 2 * FRAME_PADDING}px`,
};
const [ZOOM_STEP, MAX_ZOOM] = [1.4, 1.5];

/**
 * Lays out the nodes in `canvas`, each as tall as its whole title makes it. The layout is kept while
 * only statuses change. One that failed, as when the server was away, is tried again at the next news.
 */
function useLayout(wds: WdView[], canvas: { current: HTMLElement | null }): Layout | string {
  const [layout, setLayout] = useState<Layout | string>("Drawing…");
  const failedAt = useRef(-1);
  const [tries, setTries] = useState(0);
  const shape = JSON.stringify(wds.map(({ id, title, needs }) => [id, title, needs]));
  useEffect(() => {
    if (failedAt.current >= 0 && failedAt.current !== connection.revision) setTries(tries + 1);
  }, [connection.revision, layout]);
  useEffect(() => {
    const boxes = canvas.current?.querySelectorAll<HTMLElement>(".node") ?? [];
    const nodes: Shape = wds.map(({ id, needs }, at) => {
      return { id, needs, width: NODE_WIDTH, height: boxes[at]?.offsetHeight ?? 0 };
    });
    const [worker, { revision }] = [new Worker("layout-worker.js"), connection];
    failedAt.current = -1;
    worker.onmessage = ({ data }: MessageEvent<Layout>) => setLayout(data);
    worker.onerror = () => {
      failedAt.current = revision;
      setLayout("The graph could not be drawn. The list has the same.");
    };
    worker.postMessage(nodes);
    return () => worker.terminate();
  }, [shape, tries]);
  return layout;
}

/** From one node's right side to another's left, through the bends that go round other nodes. */
function curve(from: Point, to: Point, points: Point[]): string {
  const reach = NODE_WIDTH / 2;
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

function Node({ group, wd, at }: { group: string; wd: WdView; at?: Point }): JSX.Element {
  const place = at ? { left: `${at.x}px`, top: `${at.y}px` } : { visibility: "hidden" };
  return (
    <a
      class={`node ${stateTone(wd)}`}
      href={link({ group, wd: wd.id })}
      style={{ width: `${NODE_WIDTH}px`, ...place }}
    >
      <small>
        {wd.id} <span class="status">{stateLabel(wd)}</span>
      </small>
      <span class="title">{wd.title}</span>
    </a>
  );
}

function useWidth(frame: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(frame.current?.offsetWidth ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return width;
}

/** A group's dependencies. It opens whole, and zooms about its middle. */
export function Graph({ group, wds }: { group: string; wds: WdView[] }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const layout = useLayout(wds, frame);
  const drawn = typeof layout === "string" ? undefined : layout;
  const { width = 1, height = 1 } = drawn ?? {};
  const room = { width: useWidth(frame) - 2 * FRAME_PADDING, height: MAX_FRAME_HEIGHT };
  const fit = Math.max(0.01, Math.min(1, room.width / width, room.height / height));
  const [zoom, setZoom] = useState<number>();
  const scale = zoom ?? fit;
  /** The point that was in the middle before a zoom, as shares of the whole. */
  const middle = useRef({ x: 0.5, y: 0.5 });
  const zoomTo = (next?: number): void => {
    const box = frame.current;
    if (!box) return;
    middle.current = {
      x: (box.scrollLeft + box.clientWidth / 2) / box.scrollWidth,
      y: (box.scrollTop + box.clientHeight / 2) / box.scrollHeight,
    };
    setZoom(next && next > fit ? Math.min(next, MAX_ZOOM) : undefined);
  };
  useLayoutEffect(() => {
    const [box, { x, y }] = [frame.current, middle.current];
    box?.scrollTo(
      x * box.scrollWidth - box.clientWidth / 2,
      y * box.scrollHeight - box.clientHeight / 2,
    );
  }, [zoom]);
  const scaled = (length: number): string => `${Math.floor(length * scale)}px`;
  const drag = ({ buttons, pointerType, movementX, movementY }: PointerEvent): void => {
    if (buttons === 1 && pointerType === "mouse") frame.current?.scrollBy(-movementX, -movementY);
  };
  return (
    <>
      {drawn && (
        <div class="switch">
          <button type="button" aria-label="Zoom out" onClick={() => zoomTo(scale / ZOOM_STEP)}>
            −
          </button>
          <button type="button" aria-label="Zoom in" onClick={() => zoomTo(scale * ZOOM_STEP)}>
            +
          </button>
          <button type="button" onClick={() => zoomTo(1)}>
            100%
          </button>
          <button type="button" onClick={() => zoomTo()}>
            Fit
          </button>
        </div>
      )}
      <div class="graph" ref={frame} onPointerMove={drag} style={frameStyle}>
        {!drawn && <p class="quiet">{String(layout)}</p>}
        <div style={{ width: scaled(width), height: scaled(height) }}>
          <div style={{ scale: `${scale}` }}>
            {drawn && <Edges layout={drawn} />}
            {wds.map((wd) => (
              <Node key={wd.path} group={group} wd={wd} at={drawn?.nodes.get(wd.id)} />
            ))}
          </div>
        </div>
      </div>
    </>
  );
}
