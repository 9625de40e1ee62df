import { type RefCallback, useCallback, useState } from "react";

export function useWidth(): [number, RefCallback<HTMLElement>] {
  const [width, setWidth] = useState(0);
  const ref = useCallback((element: HTMLElement | null) => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [width, ref];
}
