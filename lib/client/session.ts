import type { UseQueryResult } from "@tanstack/react-query";
import { hasRole, type Role } from "@/lib/domain/access/roles";
import type { Session } from "@/lib/domain/access/tokens";
import type { Board } from "@/lib/domain/overview/overview";
import { DAY_MS, formatDate } from "@/lib/util/display";
import { useApi } from "./api";

export const useSession = (): UseQueryResult<Session> => useApi("/session");
export const useBoard = (): UseQueryResult<Board> => useApi("/board");

/** The first day of the week that ends with the latest run, so that "this week" has data on a board that has paused. */
export function useWeekStart(): string | null {
  const last = useBoard().data?.lastRunAt;
  return last ? formatDate(Math.min(Date.now(), Date.parse(last)) - 6 * DAY_MS) : null;
}

export function useRole(needed: Role): boolean {
  return hasRole(useSession().data?.user, needed);
}
