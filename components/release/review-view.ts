import { useState } from "react";
import { type Filters, useFilters } from "@/lib/client/filters";
import type { QueryOf } from "@/lib/client/routes";
import type { MoreOf } from "@/lib/domain/release/review";

export const FILTERS = ["hardware", "model", "kind", "status"] as const;
const STATE = [...FILTERS, "metric"] as const;
type State = Filters<(typeof STATE)[number]>;

export interface ReviewViewState {
  filters: State;
  set(changes: Partial<State>): void;
  showMore(of: MoreOf, count: number): void;
  params: QueryOf<"/sign-offs/{id}/review">;
}

/** What the reader has chosen to see of a comparison. The server sends only that. */
export function useReviewView(): ReviewViewState {
  const [filters, set] = useFilters(STATE);
  const [more, setMore] = useState<Partial<Record<MoreOf, number>>>({});
  return {
    filters,
    set,
    showMore: (of, count) => setMore({ ...more, [of]: (more[of] ?? 0) + count }),
    params: { ...filters, ...more },
  };
}
