import { type RefCallback, useCallback, useState } from "react";

const TURN_MS = 20;
let lastTurn = Promise.resolve();

/** A chart is slow to draw, so those out of view take turns after the ones that the reader is waiting for. */
function inTurn(draw: () => void): void {
  lastTurn = lastTurn.then(() => new Promise((resolve) => setTimeout(resolve, TURN_MS))).then(draw);
}

/** 0 until the element is measured and it is its turn to be drawn. */
export function useWidth(): [number, RefCallback<HTMLElement>] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: HTMLElement | null) => {
    if (!element) return;
    const measure = (): void => setWidth(Math.floor(element.getBoundingClientRect().width));
    const observer = new ResizeObserver(() => {
      const { top, bottom } = element.getBoundingClientRect();
      if (top < innerHeight && bottom >= 0) measure();
      else inTurn(() => element.isConnected && measure());
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, ref];
}
