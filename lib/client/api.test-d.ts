/** Never run: `tsc` holds the client to these. */
import { expectTypeOf } from "vitest";
import type { Run } from "@/lib/domain/runs/run";
import { send, useApi } from "./api";

export function useMistakes(id: string): void {
  const withTypo = { modle: "Qwen", hardware: "B200" };
  expectTypeOf(useApi("/runs/{id}", { path: { id } }).data).toEqualTypeOf<Run | undefined>();
  useApi("/run-rows", { query: { model: "Qwen", where: { gpus: 8 } } });
  // @ts-expect-error no such route
  useApi("/rums");
  // @ts-expect-error no path parameter
  useApi("/runs/{id}");
  // @ts-expect-error wrong path parameter
  useApi("/runs/{id}", { path: { name: id } });
  // @ts-expect-error wrong query name
  useApi("/runs", { query: { ...withTypo } });
  // @ts-expect-error this route takes no query
  useApi("/board", { query: { model: "Qwen" } });
  // @ts-expect-error wrong method
  send("PUT", "/runs/{id}", { path: { id } });
  // @ts-expect-error no body
  send("PUT", "/runs/{id}/exclusion", { path: { id } });
  // @ts-expect-error wrong type in the body
  send("PUT", "/runs/{id}/exclusion", { path: { id }, body: { reason: 1 } });
  // @ts-expect-error unknown name in the body
  send("PUT", "/runs/{id}/exclusion", { path: { id }, body: { reason: "Bad node", bug: "1" } });
}
