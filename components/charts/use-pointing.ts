import { minBy, sortBy } from "es-toolkit";
import { type ComponentProps, type MouseEvent, useCallback, useRef, useState } from "react";
import type { Placed } from "./point-layer";

const REACH = 36;
const LEAST_DRAG = 12;

interface Pointing {
  active: Placed | null;
  drag: [number, number] | null;
  onPlaced(placed: Placed[]): void;
  handlers: ComponentProps<"div">;
}

/** The point nearest the pointer is the active one, so nobody has to hit a marker. Arrow keys step through them. */
export function usePointing(
  open: (placed: Placed, inNewTab: boolean) => void,
  onZoom?: (from: number, to: number) => void,
): Pointing {
  const placed = useRef<Placed[]>([]);
  const pressedAt = useRef<number | null>(null);
  const [active, setActive] = useState<Placed | null>(null);
  const [drag, setDrag] = useState<[number, number] | null>(null);
  const onPlaced = useCallback((all: Placed[]) => {
    placed.current = sortBy(all, ["left"]);
  }, []);

  const position = (event: MouseEvent): [number, number] => {
    const box = event.currentTarget.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const nearest = (event: MouseEvent): Placed | null => {
    const [x, y] = position(event);
    const distance = (each: Placed): number => Math.hypot(each.left - x, each.top - y) + (each.series.dim ? 4 : 0);
    const found = minBy(placed.current, distance);
    return found && distance(found) <= REACH ? found : null;
  };
  const reset = (): void => {
    pressedAt.current = null;
    setDrag(null);
    setActive(null);
  };

  const handlers: ComponentProps<"div"> = {
    onMouseDown(event) {
      pressedAt.current = onZoom ? position(event)[0] : null;
    },
    onMouseMove(event) {
      const [x] = position(event);
      const from = pressedAt.current;
      const dragging = from !== null && Math.abs(x - from) > LEAST_DRAG;
      setDrag(dragging ? [Math.min(from, x), Math.max(from, x)] : null);
      setActive(dragging ? null : nearest(event));
    },
    onClick(event) {
      const inside = placed.current.filter(({ left }) => drag && left >= drag[0] && left <= drag[1]);
      const [first, last, clicked] = [inside[0], inside.at(-1), nearest(event)];
      if (first && last) onZoom?.(first.point.x, last.point.x);
      else if (!drag && clicked) open(clicked, event.metaKey || event.ctrlKey);
      reset();
    },
    onMouseLeave: reset,
    onBlur: () => setActive(null),
    onKeyDown(event) {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (event.key === "Enter" && active) open(active, false);
      if (event.key === "Escape") reset();
      if (!step) return;
      event.preventDefault();
      const at = placed.current.findIndex(
        ({ left, top, series }) => left === active?.left && top === active.top && series.key === active.series.key,
      );
      setActive(placed.current.at(at < 0 ? Math.min(0, step) : (at + step) % placed.current.length) ?? null);
    },
  };
  return { active, drag, onPlaced, handlers };
}
