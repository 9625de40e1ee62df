"use client";

import { useQueries } from "@tanstack/react-query";
import clsx from "clsx";
import { uniq } from "es-toolkit";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { ErrorLine } from "@/components/ui/form";
import { send } from "@/lib/client/api";
import type { Lines } from "@/lib/domain/logs/viewer";

const ROW = 20;
const PAGE = 200;
/** The line numbers cover about this much of the left edge. */
const GUTTER = 80;
/** Browsers cap an element's height, so a longer log is scrolled at a smaller scale. */
const TALLEST = 8_000_000;

export const pageOfLine = (line: number): number => Math.floor((line - 1) / PAGE);

export function linesQuery(
  sha256: string,
  page: number,
): {
  queryKey: unknown[];
  queryFn(context: { signal: AbortSignal }): Promise<Lines>;
  staleTime: number;
  gcTime: number;
} {
  return {
    queryKey: ["lines", sha256, page],
    queryFn: ({ signal }) =>
      send("GET", "/artifacts/{sha256}/lines", {
        path: { sha256 },
        query: { from: page * PAGE + 1, count: PAGE },
        signal,
      }),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 30_000,
  };
}

function Highlighted({ text, needle }: { text: string; needle: string }): ReactNode {
  const at = needle ? text.toLowerCase().indexOf(needle.toLowerCase()) : -1;
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark className="rounded-sm bg-warn/30 text-inherit">{text.slice(at, at + needle.length)}</mark>
      <Highlighted text={text.slice(at + needle.length)} needle={needle} />
    </>
  );
}

interface LogLinesProps {
  sha256: string;
  total: number;
  selected: number | null;
  needle: string;
  /** A line then takes several rows, and scrolling still goes a line at a time. */
  wrap: boolean;
  hrefOf(line: number): string;
  onSelect(line: number): void;
}

/** Draws only the lines in view, and fetches only their pages. */
export function LogLines({ sha256, total, selected, needle, wrap, hrefOf, onSelect }: LogLinesProps): ReactNode {
  const box = useRef<HTMLElement>(null);
  const [view, setView] = useState({ offset: Math.max(0, (selected ?? 1) - 20) * ROW, height: 800 });
  // With wrapping, it must be possible to bring the last line to the top.
  const whole = total * ROW + (wrap ? view.height - ROW : 0);
  const height = Math.min(TALLEST, whole);
  const scale = whole > TALLEST ? (whole - view.height) / (TALLEST - view.height) : 1;
  const first = Math.min(Math.max(1, total), Math.floor(view.offset / ROW) + 1);
  const last = Math.min(total, first + Math.ceil(view.height / ROW));
  const pages = uniq(
    [first - 20, first, last, last + 20].map((line) => pageOfLine(Math.min(Math.max(1, line), Math.max(1, total)))),
  );
  const results = useQueries({ queries: pages.map((page) => linesQuery(sha256, page)) });

  const sync = (): void => {
    if (box.current) setView({ offset: box.current.scrollTop * scale, height: box.current.clientHeight });
  };
  useLayoutEffect(() => {
    const element = box.current;
    const inView =
      selected !== null &&
      element !== null &&
      (selected - 1) * ROW >= element.scrollTop * scale &&
      selected * ROW < element.scrollTop * scale + element.clientHeight;
    const shown = element?.querySelector("[aria-current]")?.getBoundingClientRect();
    const isSeen = inView && (!wrap || (shown && shown.bottom <= element.getBoundingClientRect().bottom));
    if (element && selected !== null && !isSeen)
      element.scrollTop = ((selected - 1) * ROW - (wrap ? 0 : element.clientHeight * 0.6)) / scale;
    sync();
  }, [selected, wrap]);
  const hasSelected = selected !== null && Boolean(results[pages.indexOf(pageOfLine(selected))]?.data);
  const isDrawn = hasSelected && selected >= first && selected <= last;
  useEffect(() => {
    const [element, match] = [box.current, box.current?.querySelector("[aria-current] mark")];
    if (!element || !match) return;
    const [own, outer] = [match.getBoundingClientRect(), element.getBoundingClientRect()];
    if (own.left < outer.left + GUTTER || own.right > outer.right)
      element.scrollLeft += own.left - outer.left - outer.width / 2;
  }, [selected, needle, isDrawn]);
  // At a smaller scale one notch of the wheel would skip a screenful.
  useEffect(() => {
    const element = box.current;
    const wheel = (event: WheelEvent): void => {
      event.preventDefault();
      element?.scrollBy(event.deltaX, Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / scale));
    };
    if (scale > 1) element?.addEventListener("wheel", wheel, { passive: false });
    return () => element?.removeEventListener("wheel", wheel);
  }, [scale]);

  return (
    <>
      <ErrorLine error={results.find(({ error }) => error)?.error ?? null} />
      <section
        ref={box}
        aria-label="Log lines"
        tabIndex={0}
        onScroll={sync}
        className="h-[calc(100dvh-15.5rem)] min-h-80 overflow-auto rounded-lg border bg-surface font-mono text-xs [overflow-anchor:none]"
      >
        <div className={clsx("relative", wrap && "overflow-clip")} style={{ height }}>
          <div className="absolute min-w-full" style={{ top: view.offset / scale - (view.offset % ROW) }}>
            {Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index).map((number) => {
              const line = results[pages.indexOf(pageOfLine(number))]?.data?.lines[(number - 1) % PAGE];
              return (
                <div
                  key={number}
                  aria-current={number === selected || undefined}
                  className={clsx(
                    "flex leading-5",
                    wrap ? "min-h-5 whitespace-pre-wrap break-all" : "h-5 whitespace-pre",
                    number === selected ? "bg-accent/15" : line?.level === "error" && "bg-bad/[0.06]",
                    line?.level === "error" && "text-bad",
                    line?.level === "warning" && "text-warn",
                  )}
                >
                  <a
                    href={hrefOf(number)}
                    tabIndex={-1}
                    onClick={(event) => {
                      event.preventDefault();
                      onSelect(number);
                    }}
                    style={{ width: `${String(total).length + 3}ch` }}
                    className={clsx(
                      "sticky left-0 shrink-0 select-none border-r bg-raised pr-2 text-right hover:text-accent",
                      number === selected ? "font-bold text-accent" : "text-muted",
                    )}
                  >
                    {number}
                  </a>
                  <span className={clsx("px-3", wrap && "max-h-[60dvh] flex-1 overflow-y-auto")}>
                    {line && <Highlighted text={line.text} needle={needle} />}
                  </span>
                </div>
              );
            })}
          </div>
        </div>
      </section>
    </>
  );
}
