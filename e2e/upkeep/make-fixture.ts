/** Saves what this version stores, for the upgrade tests of later ones. scripts/upgrade-fixture.mjs runs it. */
import fs from "node:fs";
import path from "node:path";
import zlib from "node:zlib";
import { apiOf } from "../support/api";
import { entriesOf } from "../support/backups";
import { ROOT, startBoard } from "../support/board";
import { closedPort, folderWith } from "../support/command";
import { answersAt, fillWithEverything } from "../support/everything";
import { tarOf } from "../support/packing";

const data = folderWith();
// A person can be added only where there is a provider. Nobody signs in, so it is never asked anything.
const env = { STRESSBOARD_OIDC_ISSUER: `http://127.0.0.1:${await closedPort()}`, STRESSBOARD_OIDC_CLIENT_ID: "board" };
const board = await startBoard({ data, env });
const saved = await (async () => {
  const { routes, ...tokens } = await fillWithEverything(board.url);
  const backup = (await apiOf(board.url).send("GET", "/backup")).bytes;
  return { backup, expected: { ...tokens, answers: await answersAt(board.url, routes) } };
})().finally(board.stop);

const entries = await entriesOf(saved.backup);
const [{ schema }, { rows }] = [entries["backup.json"], entries["end.json"]].map((json) => JSON.parse(String(json)));
// The server empties the first two by itself. The third needs a webhook that every copy of the board would then call.
const empty = Object.keys(rows).filter(
  (table) => rows[table] === 0 && !["Change", "Import", "Announcement"].includes(table),
);
if (empty.length > 0) throw new Error(`Make e2e/support/everything.ts store something in ${empty.join(", ")}.`);

const names = fs.readdirSync(data, { recursive: true, encoding: "utf8" }).sort();
const isFolder = (name: string) => fs.statSync(path.join(data, name)).isDirectory();
const packed = await tarOf(
  Object.fromEntries(names.filter((name) => !isFolder(name)).map((name) => [name, fs.readFileSync(`${data}/${name}`)])),
  names.filter(isFolder).map((name) => ({ name: `${name}/`, type: "directory" })),
);
// The window spans the database's three copies of its catalog.
const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: 10, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 };

const folder = path.join(ROOT, "e2e/upkeep/fixtures", `schema-${String(schema).padStart(3, "0")}`);
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(path.join(folder, "backup.tar.gz"), saved.backup);
fs.writeFileSync(path.join(folder, "data.tar.br"), zlib.brotliCompressSync(packed, { params }));
fs.writeFileSync(path.join(folder, "expected.json"), `${JSON.stringify(saved.expected, null, 1)}\n`);
console.log(`Wrote ${path.relative(ROOT, folder)}.`);
