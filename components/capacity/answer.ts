import type { Capacity, Sizing } from "@/lib/domain/capacity/capacity";
import { formatMoney, plural } from "@/lib/util/display";
import { listInWords } from "@/lib/util/text";

type Item = Pick<Sizing, "hardware" | "gpus" | "costPerHour">;

/** It goes by cost only where every hardware has a price, since one without may be the cheapest. */
export function capacityAnswer({ items, currency }: { items: Item[] } & Pick<Capacity, "currency">): string {
  const byCost = items.every(({ costPerHour }) => costPerHour !== null);
  const size = ({ costPerHour, gpus }: Item): number => (byCost ? costPerHour : null) ?? gpus;
  const least = Math.min(...items.map(size));
  const leaders = items.filter((item) => size(item) === least);
  const [first] = leaders;
  if (!first) return "No measured run can size this";
  const [names, gpus] = [listInWords(leaders.map(({ hardware }) => hardware)), plural(first.gpus, "GPU")];
  const cost = `${formatMoney(first.costPerHour, currency)} an hour`;
  if (items.length === 1) return `${names} needs ${gpus}${byCost ? `, at ${cost}` : ""}`;
  if (leaders.length > 1) return byCost ? `${names} cost least: ${cost}` : `${names} need the fewest: ${gpus}`;
  return byCost ? `${names} costs least: ${cost}, on ${gpus}` : `${names} needs the fewest: ${gpus}`;
}
