import clsx from "clsx";
import type { ReactNode } from "react";
import { HardwareName } from "@/components/ui/hardware";

interface HardwareTogglesProps {
  all: string[];
  shown: string[];
  /** Given the names with commas, or null for all. */
  onChange(hardware: string | null): void;
}

export function HardwareToggles({ all, shown, onChange }: HardwareTogglesProps): ReactNode {
  if (all.length < 2 && shown.length === all.length) return null;
  function toggle(name: string): void {
    const next = all.filter((each) => shown.includes(each) !== (each === name));
    onChange(next.length === all.length ? null : next.join());
  }
  return (
    <fieldset aria-label="Hardware shown" className="flex min-w-0 flex-wrap gap-1">
      {all.map((name) => {
        const isShown = shown.includes(name);
        return (
          <label
            key={name}
            className={clsx(
              "inline-flex h-8 max-w-full cursor-pointer items-center gap-2 rounded-md border px-2.5 hover:bg-raised",
              isShown ? "bg-surface font-medium" : "border-dashed text-muted",
            )}
          >
            <input
              type="checkbox"
              className="accent-accent"
              checked={isShown}
              disabled={isShown && shown.length === 1}
              onChange={() => toggle(name)}
            />
            <HardwareName name={name} />
          </label>
        );
      })}
    </fieldset>
  );
}
