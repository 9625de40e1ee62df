import type { UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import { hasRole, type Role } from "@/lib/domain/access/roles";
import type { Session } from "@/lib/domain/access/sessions";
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

/** Whether the user has had the role since this was first shown. What was typed then outlives the session. */
export function useHadRole(needed: Role): boolean {
  const { data } = useSession();
  const [had, setHad] = useState(false);
  // Signing out forgets the session, where one that ends leaves it with no user.
  const has = data !== undefined && (had || hasRole(data.user, needed));
  if (has !== had) setHad(has);
  return has;
}

/** Where this tab was when it left for the provider. */
export const RETURN_TO = "stressboard-return-to";
