/** What the Runs page's address asks for. */
import { uniq } from "es-toolkit";
import { type Dimension, dimensionsIn } from "@/lib/domain/runs/dimensions";
import { absenceInWords, filterInWords, type Given } from "./dimension-words";

export const MENUS = ["model", "hardware", "lengths", "concurrency", "kind", "build", "branch", "verdict"] as const;
/** Their menus also offer the runs that have none. */
const IN_MENUS = ["model", "hardware"];
const DATES = ["from", "to"] as const;
type DateFilter = (typeof DATES)[number];
const VIEW = ["sort", "order", "cursor", "columns", "by"];

export interface Chip {
  label: string;
  /** The change of address that removes it. */
  removal: Record<string, string | null>;
}

export interface RunsAddress {
  /** As the API takes them. */
  filters: Given;
  /** The parameters that Clear removes. */
  filterNames: string[];
  /** The filters that have no control of their own. */
  chips: Chip[];
  /** Of `from` and `to`, those that get a date box. */
  dates: DateFilter[];
  /** Parameters that mean nothing, such as a misspelt filter. */
  ignored: string[];
  /** Null where none were chosen. */
  columns: string[] | null;
  by: Dimension[];
  sort: string | undefined;
}

export const keysOf = (dimensions: Dimension[]): string => dimensions.map(({ key }) => key).join();

/** Blank parameters go too, as they do in the API. */
function except(given: Given, names: string[]): Given {
  return Object.fromEntries(Object.entries(given).filter(([name, value]) => value?.trim() && !names.includes(name)));
}

export function readAddress(address: Given): RunsAddress {
  const given = except(address, VIEW);
  const [isl, osl] = given.lengths?.split("/") ?? [];
  const lengths = Object.entries({ isl, osl }).filter(([, value]) => value);
  const without = given.without?.split(",") ?? [];
  // A date box cannot show a time of day, which a link may give.
  const dates = DATES.filter((name) => /^(?:\d{4}-\d\d-\d\d)?$/.test(given[name] ?? ""));
  const others = Object.entries(
    except(given, [...MENUS, "q", ...dates, "without", ...lengths.map(([name]) => name)]),
  ).map(([name, value = ""]) => ({ name, label: filterInWords(name, value, given) }));
  const ignored = others.filter(({ label }) => !label).map(({ name }) => name);
  const unset = lengths.filter(([, value]) => value === "?").map(([name]) => name);
  return {
    filters: {
      ...except({ ...given, ...Object.fromEntries(lengths) }, ["lengths", ...ignored, ...unset]),
      without: uniq([...without, ...unset]).join(),
    },
    filterNames: Object.keys(except(given, ignored)),
    chips: [
      ...others.flatMap(({ name, label }) => (label ? { label, removal: { [name]: null } } : [])),
      ...without
        .filter((key) => !IN_MENUS.includes(key) || given[key])
        .map((key) => ({
          label: absenceInWords(key),
          removal: { without: without.filter((each) => each !== key).join() || null },
        })),
    ],
    dates,
    ignored,
    columns: address.columns ? address.columns.split(",") : null,
    by: dimensionsIn(address.by),
    sort: address.sort === "score" ? "score.value" : address.sort || undefined,
  };
}
