import { useEffect, useRef, useState } from "preact/hooks";
import type { Api } from "../src/routes.js";

const MINUTE_MS = 60_000;
const RETRY_MS = 1000;
/** The server speaks every two seconds. One that is suspended keeps the connection open, and says nothing. */
const SILENCE_MS = 5000;

/** The page's one connection. `revision` counts the times that the project may have changed. */
export const connection = { revision: 0, connected: true };

/**
 * Listens to the server, and gives the function that has everything on the page ask again. A hidden
 * tab hangs up, as a browser allows a site only six connections, and catches up when it is shown.
 */
export function listen(redraw: () => void): () => void {
  let events: EventSource | undefined;
  let timer: number | undefined;
  const wait = (ms: number, then: () => void): void => {
    clearTimeout(timer);
    timer = window.setTimeout(then, ms);
  };
  const changed = (): void => {
    connection.revision += 1;
    redraw();
  };
  const show = (connected: boolean): void => {
    if (connection.connected === connected) return;
    connection.connected = connected;
    redraw();
  };
  // A silent connection is kept. Opening another would have a server that is only busy read everything again.
  const awaitWord = (): void => wait(SILENCE_MS, () => show(false));
  const hear = (isNews: boolean): void => {
    show(true);
    awaitWord();
    if (isNews) changed();
  };
  const connect = (): void => {
    events?.close();
    clearTimeout(timer);
    if (document.hidden) return;
    awaitWord();
    events = new EventSource("events");
    events.onopen = () => hear(true);
    events.onmessage = ({ data }) => hear(data === "changed");
    events.onerror = () => {
      show(false);
      events?.close();
      wait(RETRY_MS, connect);
    };
  };
  connect();
  document.addEventListener("visibilitychange", connect);
  return changed;
}

/** Draws again each minute, so that ages stay right, and calls `also` if it is given. */
export function useClock(also?: () => void): void {
  const [minute, setMinute] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => {
      setMinute(minute + 1);
      also?.();
    }, MINUTE_MS);
    return () => clearTimeout(timer);
  }, [minute, also]);
}

export interface Answer<Data> {
  data?: Data;
  error?: string;
}

/**
 * Asks the server, and asks again after each change. With a `stamp`, an answer is kept for as long as
 * that is the same. Only one question is under way at a time.
 */
export function useApi<Name extends keyof Api>(
  name: Name,
  query: Record<string, string> = {},
  stamp?: string,
): Answer<Api[Name]> {
  const url = `api/${name}?${new URLSearchParams(query)}`;
  const { revision } = connection;
  const [answer, setAnswer] = useState<Answer<Api[Name]>>({});
  const queue = useRef(Promise.resolve());
  const answered = useRef<string | undefined>(undefined);
  useEffect(() => {
    // An answer from before the page listens could miss a change.
    let wanted = revision > 0;
    const ask = async (): Promise<void> => {
      if (!wanted || (stamp && answered.current === url + stamp)) return;
      const response = await fetch(url);
      const body = await response.json();
      answered.current = response.ok ? url + stamp : undefined;
      setAnswer(response.ok ? { data: body } : { error: body.message });
    };
    // With the server gone, the last answer stays and the page says so.
    queue.current = queue.current.then(ask).catch(() => {});
    return () => {
      wanted = false;
    };
  }, [url, revision, stamp]);
  return answer;
}
