// Loaded into a board's processes and threads. It notes each sync, link and rename in one file, in the order that they
// finished. A file beside that one makes the next sync of the database's log fail.
const fs = require("node:fs");

const note = (line) => fs.appendFileSync(process.env.SYNC_LOG, `${line}\n`);
const [names, { openSync, fsync, fsyncSync }, { link, rename }] = [new Map(), { ...fs }, { ...fs.promises }];

fs.openSync = (file, ...rest) => {
  const descriptor = openSync(file, ...rest);
  names.set(descriptor, file);
  return descriptor;
};
fs.fsyncSync = (descriptor) => {
  const breaker = `${process.env.SYNC_LOG}.fail`;
  if (String(names.get(descriptor)).includes("pg_wal") && fs.existsSync(breaker)) {
    fs.rmSync(breaker);
    throw Object.assign(new Error("i/o error"), { code: "EIO" });
  }
  fsyncSync(descriptor);
  note(`sync ${names.get(descriptor)}`);
};
fs.fsync = (descriptor, done) =>
  fsync(descriptor, (error) => {
    if (!error) note(`sync ${names.get(descriptor)}`);
    done(error);
  });
fs.promises.link = (from, to) => link(from, to).then(() => note(`link ${from} ${to}`));
fs.promises.rename = (from, to) => rename(from, to).then(() => note(`rename ${from} ${to}`));
require("node:module").syncBuiltinESMExports();
