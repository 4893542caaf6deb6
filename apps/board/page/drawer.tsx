import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Offline, type Titled } from "./parts.js";
import { closeAll } from "./route.js";

/** Puts the focus back on a link. A card that has moved to another column is a new element. */
function refocus(opener: Element | null): void {
  const href = opener?.getAttribute("href");
  const twins = [...document.querySelectorAll("a")].filter((a) => a.getAttribute("href") === href);
  const target = opener?.isConnected ? opener : twins[0];
  if (target instanceof HTMLElement) target.focus();
}

interface Props extends Titled {
  /** Leaves the route that shows it. */
  onClose?(): void;
}

/** A sheet over the board. The browser keeps the focus inside it and closes it on Escape. */
export function Drawer({ title, aside, children, onClose = closeAll }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => queueMicrotask(() => refocus(opener));
  }, []);
  return (
    <dialog ref={dialog} class="drawer" aria-label={title} closedby="any" onClose={onClose}>
      <header>
        <div>
          <h1 class="title">{title}</h1>
          <p class="meta">{aside}</p>
        </div>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
        <Offline />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it. */}
      <div class="drawer-body" tabIndex={0}>
        {children}
      </div>
    </dialog>
  );
}
