import type { UseQueryResult } from "@tanstack/react-query";
import clsx from "clsx";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/lib/client/api";
import { Button, buttonClass } from "./button";
import { Link } from "./link";

/** The answer of a page on an empty board, where "none failed" would read as good news. */
export const NO_RUNS = "No runs yet";

interface EmptyProps {
  title: string;
  /** Posting results would fill it, so it leads to the Upload page. */
  upload?: boolean;
  children?: ReactNode;
}

export function Empty({ title, upload, children }: EmptyProps): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 px-4 py-10 text-center">
      <p className="font-medium">{title}</p>
      {children && <div className="max-w-md text-muted">{children}</div>}
      {upload && (
        <Link className={clsx(buttonClass(), "mt-2")} href="/upload">
          Upload results
        </Link>
      )}
    </div>
  );
}

/** In place of a page or a part of one. With no `retry`, it leads to the Overview. */
export function Trouble({ title, retry, children }: { title: string; retry?(): void; children: ReactNode }): ReactNode {
  return (
    <div role="alert" className="flex flex-col items-center gap-2 rounded-lg border bg-surface px-4 py-10 text-center">
      <TriangleAlert size={18} className="text-warn" aria-hidden />
      <p className="font-medium">{title}</p>
      <p className="max-w-lg text-muted [overflow-wrap:anywhere]">{children}</p>
      {retry ? (
        <Button onClick={retry}>Try again</Button>
      ) : (
        <Link className={buttonClass()} href="/">
          Go to the Overview
        </Link>
      )}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry(): void }): ReactNode {
  const status = error instanceof ApiError ? error.status : null;
  // Asking again would give the same answer.
  const isFinal = status === 404 || status === 422;
  return (
    <Trouble
      title={status === 404 ? "This was not found" : "This could not be loaded"}
      retry={isFinal ? undefined : retry}
    >
      {error.message}
    </Trouble>
  );
}

export function Skeleton({ height = 240 }: { height?: number }): ReactNode {
  return <div role="status" aria-label="Loading" aria-busy className="rounded-lg bg-raised" style={{ height }} />;
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  height?: number;
  children(data: T): ReactNode;
}

/** A query's loading and error states. Data that is being replaced is dimmed, so it is never read as the answer. */
export function Loaded<T>({ query, height, children }: LoadedProps<T>): ReactNode {
  if (query.error) return <Failed error={query.error} retry={() => query.refetch()} />;
  if (query.data === undefined) return <Skeleton height={height} />;
  return (
    <div
      aria-busy={query.isPlaceholderData}
      className={clsx(
        "flex min-w-0 flex-col gap-4 transition-opacity empty:hidden",
        query.isPlaceholderData && "opacity-50 delay-200",
      )}
    >
      {children(query.data)}
    </div>
  );
}
