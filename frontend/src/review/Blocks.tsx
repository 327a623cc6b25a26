// A long list, of which only the blocks that have come near the screen are drawn.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const BLOCK = 30;

interface Props<T> {
  items: T[];
  /** The index of an item that must be drawn wherever it is, or -1. */
  needed: number;
  row: (item: T, isNeeded: boolean) => ComponentChildren;
}

export function Blocks<T>({ items, needed, row }: Props<T>) {
  const firsts = Array.from({ length: Math.ceil(items.length / BLOCK) }, (_, block) => block * BLOCK);
  return (
    <>
      {firsts.map((first) => {
        const within = needed >= first && needed < first + BLOCK ? needed : -1;
        return <Block key={first} first={first} items={items} needed={within} row={row} />;
      })}
    </>
  );
}

function Block<T>({ items, first, needed, row }: Props<T> & { first: number }) {
  const list = useRef<HTMLUListElement>(null);
  const [near, setNear] = useState(first === 0);
  const height = useRef(0);
  useEffect(() => {
    const element = list.current as HTMLUListElement;
    const watcher = new IntersectionObserver(
      (seen) => {
        if (element.children.length) height.current = element.offsetHeight;
        setNear(seen.at(-1)?.isIntersecting ?? false);
      },
      { root: element.closest(".scrolls"), rootMargin: "1500px 0px" },
    );
    watcher.observe(element);
    return () => watcher.disconnect();
  }, []);
  const own = items.slice(first, first + BLOCK);
  const drawn = near || needed >= 0;
  return (
    <ul ref={list} class="rows" style={{ height: drawn ? "" : `${height.current || own.length * 56}px` }}>
      {drawn && own.map((item, index) => row(item, first + index === needed))}
    </ul>
  );
}

/** Scrolls the row's own pane, and never the page, so that the row shows with some of what follows it. */
export function reveal(row: Element | null | undefined): void {
  const pane = row?.closest(".scrolls");
  if (!row || !pane) return;
  const [inner, outer] = [row.getBoundingClientRect(), pane.getBoundingClientRect()];
  const room = Math.max(outer.height - inner.height, 0);
  if (inner.top < outer.top || inner.top > outer.top + room * 0.8) pane.scrollTop += inner.top - outer.top - room * 0.3;
}
