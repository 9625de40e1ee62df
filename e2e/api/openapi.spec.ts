import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { ROOT } from "../support/board";
import { expect, test } from "../support/test";

const ROUTES = path.join(ROOT, "app/api/v1");

function operationsOf(document) {
  return Object.entries(document.paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route, method: method.toUpperCase(), ...operation })),
  );
}

test("it describes every method of every route file", async ({ api }) => {
  const exported = fs
    .readdirSync(ROUTES, { recursive: true, encoding: "utf8" })
    .filter((file) => path.basename(file) === "route.ts")
    .flatMap((file) =>
      fs
        .readFileSync(path.join(ROUTES, file), "utf8")
        .match(/(?<=export (?:const|function|async function) | as )(?:GET|POST|PUT|PATCH|DELETE)\b/g)
        .map((method) => `${method} /${path.dirname(file).replace(/\[(\w+)\]/g, "{$1}")}`),
    );
  const operations = operationsOf(await api.get("/openapi.json"));
  expect(operations.map(({ method, route }) => `${method} ${route}`).sort()).toEqual(exported.sort());
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(exported.length);
});

test("its schemas are the routes' own, and every reference resolves", async ({ api }) => {
  const document = await api.get("/openapi.json");
  const { get, post } = document.paths["/runs"];
  expect(get.parameters.find(({ name }) => name === "limit").schema).toMatchObject({ maximum: 500, default: 50 });
  expect(Object.keys(post.responses)).toEqual(expect.arrayContaining(["200", "201", "401", "413", "422"]));
  expect(post.requestBody.content["multipart/form-data"].schema.properties.accuracyThreshold.maximum).toBe(1);
  const references = JSON.stringify(document).match(/(?<="\$ref":")[^"]+/g);
  const named = Object.keys(document.components.schemas).map((name) => `#/components/schemas/${name}`);
  expect([...new Set(references)].sort()).toEqual(named.sort());
});

test("a method that a route lacks, and a broken escape, are answered with problems", async ({ api, board }) => {
  const wrong = await api.send("DELETE", "/runs");
  expect([wrong.status, wrong.headers.get("allow"), wrong.body.status]).toEqual([
    405,
    "GET, POST, PATCH, HEAD, OPTIONS",
    405,
  ]);
  const [traced] = await once(http.request(`${board.url}/api/v1/runs/x`, { method: "TRACE" }).end(), "response");
  expect(traced.resume().statusCode).toBe(405);
  expect((await api.send("GET", "/runs/%ff")).body).toMatchObject({
    status: 404,
    detail: expect.stringContaining("%25"),
  });
});

test("a body of NULs or half a character is not taken for an empty one", async ({ api }) => {
  for (const body of ["\0", "\0\0\0\0", Buffer.from([0xc3])])
    expect((await api.send("POST", "/reparse", body)).status).toBe(422);
});
