import { type Api, apiOf } from "./api";

export const testOf = (name: string) => `perf/test_serve.py::test_load[${name}]`;
export const WAIVER = { bug: "https://bugs.example/1", reason: "Known", expiresAt: "2999-01-01" };

let hour = 0;

/** A line of a history: a passing run, later than every one before it. */
export function line(build: string, model: string, { throughput = 1000, ...more } = {}) {
  return {
    build,
    model,
    hardware: "GB300",
    isl: 1024,
    osl: 1024,
    concurrency: 64,
    test: testOf(model),
    startedAt: new Date(Date.UTC(2026, 0, 1, hour++)).toISOString(),
    metrics: { output_throughput: throughput, "tpot.p50": 20 },
    requests: { planned: 1000, ok: 1000, cancelled: 0, errored: 0 },
    ...more,
  };
}

export const FAILING = { requests: { planned: 1000, ok: 500, cancelled: 0, errored: 500 } };

export function compare(api: Api, base: string, head: string, more = {}) {
  return api.get(`/compare?${new URLSearchParams({ base, head, ...more })}`);
}

export async function withRole(url: string, role: string, name = `the ${role} token`) {
  const { token, id } = await apiOf(url).write("POST", "/tokens", { name, role });
  return { token, id, api: apiOf(url, token) };
}
