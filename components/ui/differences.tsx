import type { ReactNode } from "react";
import type { Difference } from "@/lib/domain/runs/serving-settings";

/** Two images from one repository differ only in their tags, so the repository is said once. */
export function withoutSharedStart({ key, base, head }: Difference): Difference {
  const repository = key === "image" && base ? base.slice(0, base.lastIndexOf(":") + 1) : "";
  if (!repository || !head?.startsWith(repository)) return { key, base, head };
  return {
    key: `image ${repository.slice(0, -1).split("/").slice(-2).join("/")}`,
    base: base?.slice(repository.length) ?? null,
    head: head.slice(repository.length),
  };
}

export function Differences({ differences, most = 6 }: { differences: Difference[]; most?: number }): ReactNode {
  return (
    <ul className="flex flex-col gap-0.5 text-xs [overflow-wrap:anywhere]">
      {differences
        .slice(0, most)
        .map(withoutSharedStart)
        .map(({ key, base, head }) => (
          <li key={`${key} ${base} ${head}`}>
            <span className="text-muted">{key.replace(/^(?:profile|env)\./, "")}</span>{" "}
            <span className="font-mono">
              {base ?? "unset"} → {head ?? "unset"}
            </span>
          </li>
        ))}
      {differences.length > most && <li className="text-muted">and {differences.length - most} more</li>}
    </ul>
  );
}
