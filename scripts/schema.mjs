// Checks that the migrations build exactly schema.prisma. With `--write NAME`, saves the difference as the next one.
// Prisma's own `migrate diff` needs a native engine that cannot always be downloaded, so this uses the WebAssembly one.
import fs from "node:fs";
import path from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { root } from "./run.mjs";

const folder = path.join(root, "prisma/migrations");
const migrations = fs.readdirSync(folder).sort();
const database = await PGlite.create({ extensions: { pg_trgm } });
for (const name of migrations) await database.exec(fs.readFileSync(path.join(folder, name), "utf8"));

const wasmFile = new URL("schema_engine_bg.wasm", import.meta.resolve("@prisma/schema-engine-wasm"));
const { instance } = await WebAssembly.instantiate(fs.readFileSync(wasmFile), { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);
/** @type {() => void} */ (instance.exports.__wbindgen_start)();

const schema = { path: "schema.prisma", content: fs.readFileSync(path.join(root, "prisma/schema.prisma"), "utf8") };
const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database));
const engine = await bindings.SchemaEngine.new({ datamodels: [[schema.path, schema.content]] }, () => {}, adapter);
const difference = await engine.diff({
  from: { tag: "schemaDatasource", files: [schema], configDir: "." },
  to: { tag: "schemaDatamodel", files: [schema] },
  script: true,
  exitCode: true,
  filters: { externalTables: [], externalEnums: [] },
});

const [flag, name] = process.argv.slice(2);
if (difference.exitCode === 0) console.log("The migrations match the schema.");
else if (flag === "--write" && name) {
  const file = `${String(migrations.length + 1).padStart(3, "0")}.do.${name}.sql`;
  fs.writeFileSync(path.join(folder, file), `${difference.stdout?.trim()}\n`);
  console.log(`Wrote prisma/migrations/${file}.`);
} else {
  console.error(
    `The migrations lack this. Add it with \`npm run schema:check -- --write NAME\`:\n\n${difference.stdout}`,
  );
  process.exit(1);
}
process.exit(0);
