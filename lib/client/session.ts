import type { UseQueryResult } from "@tanstack/react-query";
import type { Session } from "@/lib/domain/access";
import { hasRole, type Role } from "@/lib/domain/roles";
import type { Board } from "@/lib/domain/views";
import { useApi } from "./api";

export const useSession = (): UseQueryResult<Session> => useApi("/session");
export const useBoard = (): UseQueryResult<Board> => useApi("/board");

export function useRole(needed: Role): boolean {
  return hasRole(useSession().data?.user, needed);
}
