import { ADMIN_TOKEN } from "./board";

export type Files = Record<string, string | Buffer>;
export type Fields = Record<string, string | number | boolean>;

export function apiOf(url: string, token: string | null = ADMIN_TOKEN) {
  async function send(method: string, route: string, body?: BodyInit, headers: Record<string, string> = {}) {
    const response = await fetch(`${url}/api/v1${route}`, {
      method,
      body,
      headers: { ...(token ? { authorization: `Bearer ${token}` } : {}), ...headers },
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      body: isJson ? JSON.parse(bytes.toString()) : bytes.toString(),
    };
  }

  function post(files: Files, fields: Fields = {}, route = "/runs") {
    const form = new FormData();
    for (const [name, content] of Object.entries(files)) form.append("file", new Blob([content]), name);
    for (const [name, value] of Object.entries(fields)) form.append(name, String(value));
    return send("POST", route, form);
  }

  async function accepted(answer: ReturnType<typeof send>) {
    const { status, body } = await answer;
    if (status >= 300) throw new Error(`${status}: ${JSON.stringify(body)}`);
    return body;
  }

  const json = (method: string, route: string, body?: unknown) =>
    send(method, route, JSON.stringify(body), { "content-type": "application/json" });

  return {
    send,
    post,
    json,
    get: (route: string) => accepted(send("GET", route)),
    /** A JSON write that must succeed. */
    write: (method: string, route: string, body?: unknown) => accepted(json(method, route, body)),
    /** A post that must succeed, giving its runs. */
    runs: async (files: Files, fields: Fields = {}) => (await accepted(post(files, fields))).runs,
    /** Imports these runs as a history. */
    history: async (runs: object[]) =>
      (await accepted(post({ "runs.jsonl": runs.map((run) => JSON.stringify(run)).join("\n") }))).runs,
  };
}

export type Api = ReturnType<typeof apiOf>;

export function gateOf(run, name: string) {
  return run.gates.find((gate) => gate.name === name);
}
