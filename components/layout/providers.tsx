"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useLatestAddress } from "@/lib/client/address";
import { ApiError } from "@/lib/client/api";
import { FollowingProvider } from "./following";

function createClient(): QueryClient {
  const retry = (failures: number, error: Error): boolean =>
    failures < 2 && !(error instanceof ApiError && error.status >= 400 && error.status < 500);
  // A cluster with no internet looks offline to the browser, though the board is in reach.
  return new QueryClient({
    defaultOptions: {
      queries: { staleTime: 5000, retry, networkMode: "always" },
      mutations: { networkMode: "always" },
    },
  });
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  useLatestAddress();
  return (
    <QueryClientProvider client={client}>
      <FollowingProvider>{children}</FollowingProvider>
    </QueryClientProvider>
  );
}
