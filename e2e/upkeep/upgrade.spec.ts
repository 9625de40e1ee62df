/** Each folder of fixtures was made by `node scripts/upgrade-fixture.mjs` at that version of the schema. */
import fs from "node:fs";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { apiOf } from "../support/api";
import { untar } from "../support/backups";
import { startBoard } from "../support/board";
import { folderWith } from "../support/command";
import { expect, needsCluster, test } from "../support/test";
import { expectWhole, FIXTURES, versions } from "./versions";

/** CI tries these. Add each schema once it is released and is no longer the latest. */
const RELEASED = ["schema-004", "schema-007"];
const tagsOf = (version: string) => (RELEASED.includes(version) ? [] : ["@long"]);

// The latest is restored by backup.spec.ts, which goes on to use that board.
for (const version of versions.slice(0, -1))
  test(`a backup made at ${version} restores whole, through the migrations`, { tag: tagsOf(version) }, async () => {
    needsCluster();
    const { url, stop } = await startBoard({ backend: "cluster" });
    try {
      const backup = fs.readFileSync(`${FIXTURES}/${version}/backup.tar.gz`);
      expect((await apiOf(url).send("POST", "/restore", backup)).body).toMatchObject({ damaged: [] });
      await expectWhole(url, version);
    } finally {
      await stop();
    }
  });

// A schema that was never released may keep only its backup, which is a hundredth of the size.
for (const version of versions.filter((each) => fs.existsSync(`${FIXTURES}/${each}/data.tar.br`)))
  test(`a data folder made at ${version} opens whole`, { tag: tagsOf(version) }, async () => {
    const data = folderWith();
    const packed = brotliDecompressSync(fs.readFileSync(`${FIXTURES}/${version}/data.tar.br`));
    for (const [name, content] of Object.entries(await untar(packed))) {
      if (name.endsWith("/")) fs.mkdirSync(path.join(data, name), { recursive: true });
      else fs.writeFileSync(path.join(data, name), content);
    }
    const { url, stop } = await startBoard({ data });
    await expectWhole(url, version).finally(stop);
  });
