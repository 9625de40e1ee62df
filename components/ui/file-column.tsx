import type { PostedFile } from "@/lib/domain/runs/run";
import type { Column } from "./table";

export const FILE_COLUMN: Column<Pick<PostedFile, "name" | "error">> = {
  header: "File",
  wide: true,
  cell: ({ name, error }) => (
    <>
      <span className="font-mono text-xs">{name}</span>
      {error && <p className="text-warn text-xs">Damaged: {error}</p>}
    </>
  ),
};
