/** A stand-in for the comments of one pull request, on loopback, after GitHub's and GitLab's API descriptions. */
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export const FORGE_TOKEN = "the-job's-forge-token";
const [JOB, PERSON] = [
  { id: 1, type: "Bot" },
  { id: 2, type: "User" },
];

export interface Fault {
  status: number;
  headers?: Record<string, string>;
  message?: string;
  /** Only a request of this method meets it. */
  method?: string;
  /** The request is carried out, and only its answer is lost. */
  afterwards?: boolean;
}

const FORGES = {
  GitHub: {
    list: /^\/api\/v3\/repos\/acme\/engine\/issues\/7\/comments$/,
    edit: /^PATCH \/api\/v3\/repos\/acme\/engine\/issues\/comments\/(\d+)$/,
    isSigned: ({ headers }: http.IncomingMessage) => headers.authorization === `Bearer ${FORGE_TOKEN}`,
    writer: "user",
    longest: 65_536,
    variables: (url: string): Record<string, string> => ({
      GITHUB_ACTIONS: "true",
      GITHUB_API_URL: `${url}/api/v3`,
      GITHUB_REPOSITORY: "acme/engine",
      GITHUB_REF: "refs/pull/7/merge",
      GITHUB_EVENT_PATH: "",
      GITHUB_TOKEN: FORGE_TOKEN,
    }),
  },
  GitLab: {
    list: /^\/api\/v4\/projects\/12\/merge_requests\/7\/notes$/,
    edit: /^PUT \/api\/v4\/projects\/12\/merge_requests\/7\/notes\/(\d+)$/,
    isSigned: ({ headers }: http.IncomingMessage) => headers["private-token"] === FORGE_TOKEN,
    writer: "author",
    longest: 1_000_000,
    variables: (url: string): Record<string, string> => ({
      GITLAB_CI: "true",
      CI_API_V4_URL: `${url}/api/v4`,
      CI_PROJECT_ID: "99",
      CI_MERGE_REQUEST_PROJECT_ID: "12",
      CI_MERGE_REQUEST_IID: "7",
      GITLAB_TOKEN: FORGE_TOKEN,
    }),
  },
};

export async function startForge(name: keyof typeof FORGES) {
  const forge = FORGES[name];
  const comments: { id: number; body: string; by: typeof JOB }[] = [];
  const state = { comments, requests: [] as string[], faults: [] as Fault[], readOnly: false };
  const add = (body: string, by = PERSON) => comments.push({ id: 100 + comments.length, body, by });

  function answerTo(request: http.IncomingMessage, body: string): [number, unknown, Record<string, string>?] {
    const { pathname, searchParams } = new URL(request.url ?? "", url);
    const refused = { message: "Resource not accessible by integration" };
    if (!forge.isSigned(request)) return [401, { message: "Bad credentials" }];
    if (pathname.endsWith("/user")) return name === "GitLab" ? [200, JOB] : [403, refused];
    if (request.method === "GET" && forge.list.test(pathname)) {
      const [size, page] = [
        Math.min(100, Number(searchParams.get("per_page") ?? 20)),
        Number(searchParams.get("page") ?? 1),
      ];
      const items = comments
        .slice((page - 1) * size, page * size)
        .map(({ by, ...rest }) => ({ ...rest, [forge.writer]: by }));
      const next = `<${url}${pathname}?page=${page + 1}>; rel="next"`;
      const more: Record<string, string> = name === "GitHub" ? { link: next } : { "x-next-page": `${page + 1}` };
      return [200, items, page * size < comments.length ? more : {}];
    }
    if (state.readOnly) return [403, refused];
    if (body.length > forge.longest) return [422, { message: "Validation Failed" }];
    if (request.method === "POST" && forge.list.test(pathname)) return [201, { id: 99 + add(body, JOB) }];
    const found = comments.find(({ id }) => `${id}` === forge.edit.exec(`${request.method} ${pathname}`)?.[1]);
    if (!found) return [404, { message: "Not Found" }];
    found.body = body;
    return [200, { id: found.id }];
  }

  const server = http.createServer(async (request, response) => {
    const { body = "" } = JSON.parse((await text(request)) || "{}");
    state.requests.push(request.method ?? "");
    const isDue = state.faults[0] && (state.faults[0].method ?? request.method) === request.method;
    const fault = isDue ? state.faults.shift() : undefined;
    const usual = !fault || fault.afterwards ? answerTo(request, body) : undefined;
    const [status, answer, headers] = fault ? [fault.status, { message: fault.message }, fault.headers] : (usual ?? []);
    response.writeHead(status ?? 500, { "content-type": "application/json", ...headers }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const stop = (): void => {
    server.closeAllConnections();
    server.close();
  };
  return Object.assign(state, { url, variables: forge.variables(url), add, stop });
}
