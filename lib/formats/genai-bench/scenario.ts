import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";

/** `D(100,100)` is fixed lengths, `N(480,240)/(300,150)` means and deviations, and `U(50,100)/(200,250)` ranges. */
function lengthsOf(kind: string | undefined, numbers: number[]): (number | undefined)[] {
  const [a = 0, b = 0, c = 0, d = 0] = numbers;
  if (kind === "D" && numbers.length === 2) return [a, b];
  if (kind === "N" && numbers.length === 4) return [a, c];
  return kind === "U" && numbers.length === 4 ? [Math.round((a + b) / 2), Math.round((c + d) / 2)] : [];
}

/** The case of one load. Any scenario but fixed lengths is its variant, since lengths do not tell it from another. */
export function caseOf(written: string | undefined, concurrency: number | undefined, batch = 1): Fields {
  const scenario = written?.replace(/\s/g, "").slice(0, 100);
  const kind = /^([A-Z])\(/.exec(scenario ?? "")?.[1];
  const [isl, osl] = lengthsOf(kind, (scenario?.match(/\d+/g) ?? []).map(Number));
  const variant = [kind === "D" ? "" : scenario, batch > 1 ? `batch${batch}` : ""].filter(Boolean).join("-");
  return plausibleFields({ isl, osl, concurrency, variant });
}
