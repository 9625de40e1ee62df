/** Every limit, on a server that the kernel keeps from holding any of these inputs in memory. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { LIMITS } from "@/lib/domain/api/limits";
import { CLEAN_LOG, FATAL_LOG, summaryJson } from "../../lib/formats/testing/samples";
import { apiOf, type Files } from "../support/api";
import { ADMIN_TOKEN, launch, ROOT } from "../support/board";
import { folderWith } from "../support/command";
import { compressed, tarOf, zipOf } from "../support/packing";
import { expect, ownBoard, test } from "../support/test";

const SHORT_TOKEN = "guessable";
const HEADROOM = 400e6;
const own = ownBoard({
  env: {
    STRESSBOARD_TOKEN: SHORT_TOKEN,
    STRESSBOARD_MAX_UPLOAD_BYTES: "20 MB",
    STRESSBOARD_MAX_UNPACKED_BYTES: "2GB",
    STRESSBOARD_MAX_DOCUMENT_BYTES: "10MB",
    STRESSBOARD_MAX_READER_BYTES: "100MB",
    STRESSBOARD_MAX_FILES: "3",
    STRESSBOARD_MAX_RUNS: "2",
    STRESSBOARD_MAX_UPLOADS_IN_FLIGHT: "2",
    STRESSBOARD_MAX_FAILED_SIGN_INS: "3",
    STRESSBOARD_MAX_XML_ENTITIES: "1",
  },
});
const good = summaryJson();
let token: string;

const naming = (limit: string) => expect.stringContaining(`(STRESSBOARD_MAX_${limit})`);
const repeated = (part: Buffer, times: number) => Buffer.concat(Array(times).fill(part));
/** Gzip members may follow one another, so a small file can stand for any amount. */
const megabytesOf = (character: string, count: number) => repeated(gzipSync(character.repeat(1e7)), count / 10);

function begin(route: string, headers: object = {}) {
  const options = { method: "POST", headers: { authorization: `Bearer ${token}`, ...headers } };
  const request = http.request(`${own.board.url}/api/v1${route}`, options).on("error", () => {});
  request.flushHeaders();
  return request;
}

async function answerTo(request: http.ClientRequest) {
  const [response] = await once(request, "response");
  return json(response).finally(() => request.destroy());
}

/** The header of a tar's first file, saying that it has this size. */
async function tarHeader(size: number) {
  const header = (await tarOf({ "big.log": "" })).subarray(0, 512);
  header.write(size.toString(8).padStart(11, "0"), 124);
  const sum = header.fill(" ", 148, 156).reduce((total, byte) => total + byte);
  header.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  return header;
}

test.beforeAll(async () => {
  const { url, child } = own.board;
  ({ token } = await apiOf(url, SHORT_TOKEN).write("POST", "/tokens", { name: "tests", role: "admin" }));
  own.api = apiOf(url, token);
  await own.api.post({ good }, {}, "/previews");
  if (process.platform !== "linux") return;
  const used = 1024 * Number(/VmData:\s*(\d+)/.exec(fs.readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]);
  execFileSync("prlimit", [`--pid=${child.pid}`, `--data=${used + HEADROOM}`]);
});

test.afterEach(() => {
  expect(own.board.child.exitCode ?? own.board.child.signalCode, own.board.output().slice(-2000)).toBeNull();
});

test("each limit is in the docs, and a value that is none stops the start", async () => {
  const page = fs.readFileSync(path.join(ROOT, "docs/operating.md"), "utf8");
  for (const { variable } of Object.values(LIMITS)) expect(page).toContain(`\`${variable.slice(16)}\``);
  const { exited, output } = launch(["serve", "--port", "0", "--data", folderWith()], {
    STRESSBOARD_MAX_FILES: "many",
  });
  expect([await exited, output()]).toEqual([3, expect.stringMatching(/^STRESSBOARD_MAX_FILES must be.*"many"/)]);
});

test("a body that is too large is refused before it has all been sent", async () => {
  expect(await answerTo(begin("/runs", { "content-length": 9e9 }))).toMatchObject({ detail: naming("UPLOAD_BYTES") });
  expect(await answerTo(begin("/waivers", { "content-length": 9e9 }))).toMatchObject({ detail: naming("BODY_BYTES") });
  const endless = begin("/runs");
  endless.write(Buffer.alloc(21e6));
  expect(await answerTo(endless)).toMatchObject({ status: 413, detail: naming("UPLOAD_BYTES") });
});

test("an upload past a limit gets a 413 that names it, and nothing is stored @long", async () => {
  const four = { a: good, b: "b", c: "c", d: "d" };
  const folders = Array.from({ length: 31 }, (_, at) => ({ name: `${at}/`, type: "directory" }) as const);
  const posts: [Files, string][] = [
    [{ good, "big.tar": await tarHeader(3e9) }, "UNPACKED_BYTES"],
    [{ good, "bomb.gz": megabytesOf("\0", 1200) }, "EXPANSION"],
    [{ good, "bomb.zst": repeated(compressed("zstd", Buffer.alloc(1e7)), 120) }, "EXPANSION"],
    [{ good, "bomb.xz": repeated(compressed("xz -0", Buffer.alloc(1e7)), 120) }, "EXPANSION"],
    [{ good, "window.zst": compressed("zstd --long", Buffer.alloc(120e6)) }, "READER_BYTES"],
    [{ good, "bomb.tar": await tarHeader(1.5e9) }, "EXPANSION"],
    [four, "FILES"],
    [{ packed: await zipOf(four) }, "FILES"],
    [{ packed: await tarOf({ good }, folders) }, "FILES"],
    [{ deep: [1, 2, 3, 4, 5, 6].reduce((inner) => gzipSync(inner), Buffer.from(good)) }, "ARCHIVE_DEPTH"],
    [{ "runs.jsonl": '{"outcome": "passed"}\n'.repeat(3) }, "RUNS"],
    [{ "run.json": `{"outcome": "passed", "x": [${"{},".repeat(3e6)}{}]}` }, "READER_BYTES"],
  ];
  for (const [files, limit] of posts)
    expect((await own.api.post(files)).body).toMatchObject({ status: 413, detail: naming(limit) });
  const atTheLimit = '{"outcome": "passed", "build": "1"}\n{"outcome": "passed", "build": "2"}\n';
  expect((await own.api.send("POST", "/previews?filename=runs.jsonl", atTheLimit)).body.runs).toHaveLength(2);
  const fields = Object.fromEntries(Array.from({ length: 4001 }, (_, at) => [`label.${at}`, 1]));
  expect((await own.api.post({ good }, fields)).body).toMatchObject({ status: 413, detail: naming("FIELDS") });
  expect((await own.api.send("POST", "/waivers", "[".repeat(1e6))).body.detail).toEqual(naming("DOCUMENT_DEPTH"));
  expect((await own.api.get("/runs")).items).toEqual([]);
  expect(fs.readdirSync(path.join(own.board.folder, "staging"), { recursive: true })).toEqual([]);
});

test("a document past a limit is a damaged file that names it, and its run is never a pass", async () => {
  const laughs = [..."bcdefghij"].map((name, at) => `${name}: &${name} [${`*${"abcdefghi"[at]},`.repeat(9)}]`);
  const xml = (entities: string, inside: string) =>
    `<!DOCTYPE t [${entities}]><testsuite><testcase name="a">${inside}</testcase></testsuite>`;
  const documents = [
    ["run.json.gz", Buffer.concat([gzipSync('{"outcome": "passed"'), megabytesOf(" ", 20)]), "DOCUMENT_BYTES"],
    ["run.json", `{"labels": ${"[".repeat(1e6)}`, "DOCUMENT_DEPTH"],
    ["run.yaml", `outcome: ${"[".repeat(5000)}${"]".repeat(5000)}`, "DOCUMENT_DEPTH"],
    ["report.xml", xml("", "<a>".repeat(1e6)), "DOCUMENT_DEPTH"],
    ["run.yaml", `outcome: passed\na: &a [x]\n${laughs.join("\n")}`, "YAML_ALIASES"],
    ["run.yaml", `outcome: passed\n${"# x\n".repeat(1e6)}`, "YAML_BYTES"],
    ["report.xml", xml('<!ENTITY a "aa"><!ENTITY b "&a;&a;">', "&b;"), "XML_ENTITIES"],
  ] as const;
  for (const [name, content, limit] of documents) {
    const { body } = await own.api.post({ good, [name]: content });
    expect(
      body.files?.map(({ error }) => error),
      JSON.stringify(body.detail),
    ).toContainEqual(naming(limit));
    expect(body.runs[0].verdict).toBe("invalid");
  }
  const errorOf = async (entity: string) =>
    (await own.api.post({ good, "report.xml": xml(entity, "&a;") })).body.files.find(({ error }) => error)?.error;
  expect(await errorOf('<!ENTITY a "plain">')).toBeUndefined();
  expect(await errorOf('<!ENTITY a SYSTEM "absent.txt">')).toContain("entity");
});

test("a log with a line larger than the memory cap is read to its end, and shown @long", async () => {
  const log = Buffer.concat([gzipSync(CLEAN_LOG), megabytesOf("x", 420), gzipSync(`\n${FATAL_LOG}`)]);
  const [run] = await own.api.runs({ good, "server.log.gz": log });
  expect([run.verdict, run.findings[0].line]).toEqual(["fail", 6]);
  const { sha256 } = run.artifacts.find(({ name }) => name === "server.log");
  const { lines } = await own.api.get(`/artifacts/${sha256}/lines?from=3&count=4`);
  expect([lines[0].text.length, lines[3].text]).toEqual([4000, expect.stringContaining("out of memory")]);
});

test("one upload too many is told when to come back", async () => {
  const held = [begin("/runs"), begin("/runs")];
  const inFlight = async () => /^stressboard_uploads_in_flight (\d)/m.exec(await own.api.get("/metrics"))[1];
  await expect.poll(inFlight).toBe("2");
  const { status, headers, body } = await own.api.post({ good });
  expect([status, headers.get("retry-after"), body.detail]).toEqual([503, "5", naming("UPLOADS_IN_FLIGHT")]);
  for (const request of held) request.destroy();
  await expect.poll(inFlight).toBe("0");
});

test("guessing is paused, in a sign-in or a header, and shuts out no token that the board made", async () => {
  const { url } = own.board;
  const ways = [
    (secret: string) => apiOf(url, secret).send("GET", "/tokens"),
    (secret: string) => apiOf(url, null).json("POST", "/session", { token: secret }),
  ];
  for (let retry = 0; retry < 5; retry++) expect((await ways[0](ADMIN_TOKEN)).status, "a stale token").toBe(401);
  for (const [at, attempt] of ways.entries()) {
    for (const guess of ["a", "b", "c"].slice(1 - at)) expect((await attempt(guess)).status).toBe(401);
    for (const guess of ["d", SHORT_TOKEN])
      expect((await attempt(guess)).body).toMatchObject({ status: 429, detail: naming("FAILED_SIGN_INS") });
    expect((await attempt(token)).status).toBe(200);
  }
});
