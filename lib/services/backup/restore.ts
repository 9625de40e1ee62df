import fs from "node:fs/promises";
import path from "node:path";
import type { User } from "@/lib/domain/access/tokens";
import type { Restored } from "@/lib/domain/upkeep/upkeep";
import { log } from "@/lib/services/log";
import { recordAudit } from "@/lib/store/access/audit";
import { writeBlockFile } from "@/lib/store/artifacts/block-file";
import { keepArtifact } from "@/lib/store/artifacts/files";
import { setDropped } from "@/lib/store/artifacts/rows";
import { withStagingFolder } from "@/lib/store/artifacts/staging";
import { noteStoring } from "@/lib/store/artifacts/unlisted";
import { openScratch, type Scratch } from "@/lib/store/backup/scratch";
import { formatTime, plural } from "@/lib/util/display";
import { Problem } from "@/lib/util/problem";
import { readBackup } from "./read";

const KEPT_AT_ONCE = 8;

/**
 * Fills an empty board from a backup, whole or not at all. A file is stored only under the hash that it has, so those
 * left by a restore that failed harm nothing until they are swept.
 */
export function restore(chunks: AsyncIterable<Buffer>, user: User): Promise<Restored> {
  return withStagingFolder(async (folder) => {
    const keeping: Promise<void>[] = [];
    const opened: { scratch?: Scratch; files: number } = { files: 0 };
    try {
      const { madeAt, rows, artifacts, damaged, dropped } = await readBackup(chunks, {
        async header({ schema, filesApart }) {
          if (filesApart)
            throw new Problem(
              422,
              "This backup's files are in the folder beside it, so give it to `stressboard restore`. Nothing was changed.",
            );
          opened.scratch = await openScratch(schema);
        },
        rows: async (table, lines) => opened.scratch?.load(table, lines.trimEnd().replaceAll("\n", ",")),
        async artifact(sha256, content, matches) {
          const file = path.join(folder, String(opened.files++));
          noteStoring(folder, [{ sha256, name: sha256, bytes: await writeBlockFile(file, content) }]);
          const kept = (matches() ? keepArtifact(sha256, file) : Promise.resolve()).then(() =>
            fs.rm(file, { force: true }),
          );
          kept.catch(() => {});
          if (keeping.push(kept) >= KEPT_AT_ONCE) await keeping.shift();
        },
      });
      await Promise.all(keeping);
      const runs = rows.Run ?? 0;
      await opened.scratch?.swapIn(async (tx) => {
        await setDropped(tx, dropped, new Date(madeAt));
        await recordAudit(tx, {
          by: user.name,
          action: "backup.restored",
          subject: "board",
          detail: `${plural(runs, "run")} and ${plural(artifacts, "file")}, as of ${formatTime(madeAt)}`,
        });
      });
      return { madeAt, runs, artifacts, damaged };
    } finally {
      await Promise.allSettled(keeping);
      await opened.scratch?.drop().catch((error: unknown) => log.error({ err: error }, "tidying a restore failed"));
    }
  });
}
