import type { ReactNode } from "react";
import { type Dimension, dimensionOf, dimensionsIn } from "@/lib/domain/runs/dimensions";
import type { UsualColumns } from "@/lib/domain/runs/table";
import { formatCount, plural } from "@/lib/util/display";
import { formatValue, sectionOf } from "./dimension-words";

const MOST_OFFERED = 8;
/** These read as themselves, without a label. */
const SELF_EVIDENT = ["hardware", "framework", "precision", "topology"];

interface ColumnNoteProps {
  usual: UsualColumns;
  shown: Dimension[];
  onAdd(key: string): void;
}

/** What the table leaves out: what its rows share, and what differs but has no column. */
export function ColumnNote({ usual, shown, onAdd }: ColumnNoteProps): ReactNode {
  const isHidden = ({ key }: Dimension): boolean => !shown.some((each) => each.key === key);
  const hidden = dimensionsIn([...usual.differing, ...usual.alsoDiffering].join()).filter(isHidden);
  const shared = Object.keys(usual.shared)
    .flatMap((key) => dimensionOf(key) ?? [])
    .filter((each) => isHidden(each) && each.path[0] !== "pathParts");
  const fields = shared.filter((each) => sectionOf(each) === "Fields");
  const said = [
    ...fields.map((each) => {
      const value = formatValue(each, usual.shared[each.key]);
      return SELF_EVIDENT.includes(each.key) ? value : `${each.label} ${value}`;
    }),
    ...(shared.length > fields.length
      ? [plural(shared.length - fields.length, "setting or label", "settings and labels")]
      : []),
  ];
  if (said.length + hidden.length === 0) return null;
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-muted text-xs leading-5 [overflow-wrap:anywhere]">
      {said.length > 0 && (
        <>
          <dt>Same in these rows</dt>
          <dd className="text-ink">{said.join(" · ")}</dd>
        </>
      )}
      {hidden.length > 0 && (
        <>
          <dt>Also differs</dt>
          <dd className="flex flex-wrap gap-x-3">
            {hidden.slice(0, MOST_OFFERED).map(({ key, label }) => (
              <button
                key={key}
                type="button"
                aria-label={`Add the column ${label}`}
                className="min-h-6 -my-0.5 text-left text-accent hover:underline"
                onClick={() => onAdd(key)}
              >
                + {label}
              </button>
            ))}
            {hidden.length > MOST_OFFERED && <span>and {formatCount(hidden.length - MOST_OFFERED)} more</span>}
          </dd>
        </>
      )}
    </dl>
  );
}
