import clsx from "clsx";
import type { ReactNode } from "react";

interface PageHeaderProps {
  /** The page's name, or a trail to it. */
  title: ReactNode;
  /** What the reader came to learn, in a sentence. */
  answer?: ReactNode;
  detail?: ReactNode;
  actions?: ReactNode;
}

export function PageHeader({ title, answer, detail, actions }: PageHeaderProps): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-80">
        <h1 className="font-medium text-muted [overflow-wrap:anywhere]">{title}</h1>
        <p className="mt-0.5 min-h-7 text-balance font-semibold text-lg leading-6 tracking-tight sm:text-xl sm:leading-7 [overflow-wrap:anywhere]">
          {answer}
        </p>
        {detail && <div className="mt-1 text-muted [overflow-wrap:anywhere]">{detail}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2 print:hidden">{actions}</div>}
    </header>
  );
}

interface CardProps {
  title?: ReactNode;
  note?: ReactNode;
  actions?: ReactNode;
  /** For a table or a list that runs to the card's edges. */
  flush?: boolean;
  /** Lets a link lead straight to it, as `#anchor`. */
  anchor?: string;
  className?: string;
  children?: ReactNode;
}

/** The browser looks for a link's anchor before the data has come, so a card goes there itself when it appears. */
function scrollIfLinked(card: HTMLElement | null): void {
  if (card?.id && location.hash === `#${card.id}`) card.scrollIntoView();
}

export function Card({ title, note, actions, flush, anchor, className, children }: CardProps): ReactNode {
  return (
    <section
      id={anchor}
      ref={anchor ? scrollIfLinked : undefined}
      className={clsx("min-w-0 scroll-mt-4 rounded-lg border bg-surface", className)}
    >
      {(title || actions) && (
        <div className={clsx("flex flex-wrap items-start justify-between gap-x-4 gap-y-2 px-4 pt-3", flush && "pb-3")}>
          <div className="min-w-0 flex-1 basis-48 sm:basis-36">
            <h2 className="font-semibold [overflow-wrap:anywhere]">{title}</h2>
            {note && <div className="text-muted text-xs [overflow-wrap:anywhere]">{note}</div>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{actions}</div>}
        </div>
      )}
      <div
        className={
          flush
            ? clsx("overflow-hidden rounded-b-lg", title ? "border-t" : "rounded-t-lg")
            : clsx("px-4 pb-4", title ? "pt-3" : "pt-4")
        }
      >
        {children}
      </div>
    </section>
  );
}

/** A heading over a group of cards. */
export function Section({
  title,
  note,
  actions,
  children,
}: Pick<CardProps, "title" | "note" | "actions" | "children">): ReactNode {
  return (
    <section className="flex min-w-0 flex-col gap-3">
      <div className="mt-2 flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <div className="min-w-0">
          <h2 className="font-semibold text-[15px] [overflow-wrap:anywhere]">{title}</h2>
          {note && <div className="text-muted">{note}</div>}
        </div>
        {actions && <div className="flex max-w-full flex-wrap items-center gap-2 print:hidden">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** Names and values. A pair whose value is unknown is left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[fit-content(55%)_minmax(0,1fr)] gap-x-5 gap-y-1.5">
      {facts
        .filter(([, value]) => value !== null && value !== undefined && value !== "")
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted [overflow-wrap:anywhere]">{name}</dt>
            <dd className="[overflow-wrap:anywhere]">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function OutsideLink({ href, children }: { href: string; children?: ReactNode }): ReactNode {
  const text = children ?? href.replace(/^https?:\/\//, "");
  return /^https?:\/\//i.test(href) ? (
    <a className="link" href={href} target="_blank" rel="noreferrer">
      {text}
    </a>
  ) : (
    text
  );
}
