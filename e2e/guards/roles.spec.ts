/** A board that is open to the network, as its visitors and its operator see it. */
import { once } from "node:events";
import http from "node:http";
import { ROLES } from "@/lib/domain/access/roles";
import { apiOf } from "../support/api";
import { ADMIN_TOKEN } from "../support/board";
import { resultOf } from "../support/command";
import { withRole } from "../support/release";
import { expect, ownBoard, test } from "../support/test";

const own = ownBoard({ env: { HOST: "0.0.0.0" } });
const secrets = [ADMIN_TOKEN];

/** Written apart from the routes, so that a route cannot pass by declaring too weak a role. The first match counts. */
const NEEDED: [RegExp, string][] = [
  [/^GET \/(?:health|openapi\.json)$|^\w+ \/session\b/, "open"],
  [
    /^\w+ \/(?:tokens|people|sessions|webhooks|backup|restore|verify|prune|reparse)\b|^(?!GET)\w+ \/settings\b/,
    "admin",
  ],
  [/^DELETE \/runs\/\{id\}$|^POST \/run-deletions$/, "admin"],
  [/^GET /, "read"],
  [/^\w+ \/live-runs\//, "upload"],
  [/^POST \/(?:runs|previews|runs\/\{id\}\/artifacts|builds\/\{name\}\/planned-tests)$/, "upload"],
  [/^/, "review"],
];

const logLines = () =>
  own.board
    .output()
    .split("\n")
    .slice(0, -1)
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));

async function asHost(url: string, host: string) {
  const [response] = await once(http.get(url, { headers: { host } }), "response");
  return response.resume().statusCode;
}

test("every route lets in exactly the roles that it should", async () => {
  const { url } = own.board;
  const [revoked, ...holders] = await Promise.all(["admin", ...ROLES].map((role) => withRole(url, role)));
  await own.api.write("DELETE", `/tokens/${revoked.id}`);
  secrets.push(revoked.token, ...holders.map(({ token }) => token));
  const { paths } = await own.api.get("/openapi.json");
  const operations = Object.keys(paths).flatMap((route) =>
    Object.entries(paths[route]).map(([method, { "x-role": role }]) => [method.toUpperCase(), route, role]),
  );
  expect(operations.length).toBeGreaterThan(80);
  for (const [method, route, declared] of operations) {
    const name = `${method} ${route}`;
    const [, needed] = NEEDED.find(([pattern]) => pattern.test(name));
    expect(declared, name).toBe(needed);
    const outcomes = [];
    for (const api of [apiOf(url, null), revoked.api, ...holders.map((holder) => holder.api)]) {
      // The body is wrong for every route, so that one that gets past the door changes nothing.
      const { status } = await api.send(method, route.replace(/\{\w+\}/g, "x"), method === "GET" ? undefined : "[");
      outcomes.push([200, 201, 204, 404, 422].includes(status) ? "in" : status);
    }
    const byRole = ROLES.map((_role, rank) => (rank >= ROLES.indexOf(needed) ? "in" : 403));
    expect(outcomes, name).toEqual([...(needed === "open" ? ["in", "in"] : [401, 401]), ...byRole]);
  }
});

test("on loopback a foreign host name is refused, for pages too; elsewhere it needs a token", async ({ board }) => {
  for (const route of ["/", "/api/v1/runs", "/metrics"]) {
    expect(await asHost(board.url + route, "elsewhere.example"), route).toBe(403);
    expect(await asHost(board.url + route, "localhost"), route).toBe(200);
  }
  expect(await asHost(`${own.board.url}/api/v1/runs`, "localhost")).toBe(401);
  expect(await asHost(`${own.board.url}/metrics`, "localhost")).toBe(401);
});

test("each request is one line of JSON under its id, and no token is in any", async () => {
  const { api, board } = own;
  for (const token of secrets) {
    await api.send("DELETE", `/tokens/${token}?token=${token}`, undefined, { "x-request-id": token });
    const { headers } = await api.json("POST", "/session", { token });
    await fetch(`${board.url}/runs/${token}`, { headers: { cookie: headers.get("set-cookie") ?? "" } });
  }
  const given = await api.send("GET", "/runs/absent?q=private", undefined, { "x-request-id": "from-the-proxy" });
  expect(given.headers.get("x-request-id")).toBe("from-the-proxy");
  const requestId = (await api.send("GET", "/runs")).headers.get("x-request-id");
  await expect.poll(logLines).toContainEqual(expect.objectContaining({ requestId, status: 200 }));
  expect(logLines().filter((line) => line.requestId === "from-the-proxy")).toMatchObject([
    { method: "GET", path: "/api/v1/runs/absent", route: "/api/v1/runs/{id}", status: 404, ms: expect.any(Number) },
  ]);
  for (const secret of [...secrets, "private"])
    for (const form of [secret, Buffer.from(secret).toString("base64url")]) expect(board.output()).not.toContain(form);
});

test("a log that nobody reads does not stop the board", async () => {
  const { api, board } = own;
  board.child.stdout.pause();
  for (let count = 0; count < 500; count++) await api.send("PROPFIND", `/${"x".repeat(1000)}`);
  expect(await api.get("/health")).toEqual({ status: "ok" });
  board.child.stdout.resume();
  await expect.poll(() => logLines().filter(({ status }) => status === 405).length).toBe(500);
});

test("metrics count requests by route, and no request can add a series of its own", async () => {
  const { api, board } = own;
  const scrape = async () =>
    (await fetch(`${board.url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).text();
  for (const _retry of [1, 2]) await api.runs({ "run.json": JSON.stringify(resultOf("counted")) });
  for (const route of ["/runs/made-up", "/made-up", "/../../made-up", "/runs/made-up%ff"]) await api.send("GET", route);
  await api.send("PROPFIND", "/runs");
  const text = await scrape();
  expect(text).not.toMatch(/made-up|PROPFIND/);
  for (const line of [
    'stressboard_http_requests_total{method="POST",route="/api/v1/runs",status="201"} 1',
    'stressboard_runs_posted_total{verdict="pass"} 1',
    "stressboard_uploads_in_flight 0",
    "stressboard_logged_errors_total 0",
  ])
    expect(text.split("\n")).toContain(line);
  expect(text).toMatch(/^stressboard_http_request_duration_seconds_bucket\{.*route="page"/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d{8}/m);
});
