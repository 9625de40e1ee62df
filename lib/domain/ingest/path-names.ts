/** What people write in the names of folders and files: `tp4`, `h200_x_8`, `in128_out2048`, `run_2`. */
import { uniq } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { type Parallelism, topologyOfSizes } from "@/lib/domain/runs/topology";
import { known } from "@/lib/util/collections";

/** A pattern that matches whole words only. `~` stands for an optional separator. */
export const words = (source: string): RegExp =>
  new RegExp(`(?<![a-z\\d])(?:${source.replaceAll("~", "[-_= ]?")})(?![a-z\\d]|\\.\\d)`, "gi");

/** In a name, anything could have the shape of a chip (`A22B`, `c128`), so only these are taken for one. */
const CHIP = String.raw`g[bh][23]00|gb10|b[123]00|h[128]00|h20|a[18]00|a10g?|a[34]0|a6000|l40s?|l20|v100|mi[23]\d\d[ax]?`;
const FORM = "(?:~(?:pcie|nvl|sxm\\d?|[48]0~gb?))*";
const LENGTH = String.raw`(\d{1,7}k?)`;
const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const SIZE = String.raw`(tp|pp|ep|dp|tensor~parallel(?:~size)?)~(\d{1,3})`;

export const asTokens = (text = ""): number => Number.parseFloat(text) * (/k$/i.test(text) ? 1024 : 1);

type Said = Pick<Fields, "hardware" | "gpus" | "precision" | "isl" | "osl" | "concurrency" | "requestRate"> &
  Partial<Pick<Parallelism, "tp" | "pp" | "ep">> & { dp?: number; workers?: string };

function sizesIn(text: string): Said {
  const sizes = [...text.toLowerCase().matchAll(new RegExp(SIZE.replaceAll("~", "[-_= ]?"), "g"))];
  return Object.fromEntries(sizes.map(([, name = "", size]) => [name.length > 2 ? "tp" : name, Number(size)]));
}

/** In order. Each takes its words out of the name, so that the 4 of `tp_4_gpus_8` is read once. */
const READERS: [RegExp, (groups: (string | undefined)[], whole: string) => Said][] = [
  [words(`(?:${SIZE})+`), (_, whole) => sizesIn(whole)],
  [words(String.raw`ctx~(\d{1,3})~gen~(\d{1,3})`), ([ctx, gen]) => ({ workers: `ctx${ctx}-gen${gen}` })],
  [words(String.raw`\d{1,2}p~\d{1,2}d`), (_, whole) => ({ workers: whole.toLowerCase().replace(/\W|_/g, "") })],
  [
    words(`(?:isl|in|input|ip|i)(?:~len)?~${LENGTH}~(?:osl|out|output|op|o)(?:~len)?~${LENGTH}`),
    ([isl, osl]) => ({ isl: asTokens(isl), osl: asTokens(osl) }),
  ],
  [words(String.raw`(\d{1,3}k)(\d{1,3}k)`), ([isl, osl]) => ({ isl: asTokens(isl), osl: asTokens(osl) })],
  [words(`(?:isl|input~len)~${LENGTH}`), ([isl]) => ({ isl: asTokens(isl) })],
  [words(`(?:osl|output~len)~${LENGTH}`), ([osl]) => ({ osl: asTokens(osl) })],
  [words(String.raw`(?:max~|num~)?(?:concurrency|conc|con)~(\d+)`), ([each]) => ({ concurrency: Number(each) })],
  [
    words(`(?:request~rate|qps|rps)~${NUMBER}|${NUMBER}(?:qps|rps)`),
    ([after, before]) => ({ requestRate: Number(after ?? before) }),
  ],
  [
    words(String.raw`(\d{1,3})~x~((?:${CHIP})${FORM})|((?:${CHIP})${FORM})(?:~x~(\d{1,3}))?`),
    ([count, chip, other, otherCount]) => ({ hardware: chip ?? other, gpus: Number(count ?? otherCount) || undefined }),
  ],
  [words(String.raw`(?<!(?:^|[-_])\d+[-_])(?:num~|n~)?gpus~(\d{1,4})`), ([count]) => ({ gpus: Number(count) })],
  [words(String.raw`(\d{1,4})gpus?|(\d{1,4})~gpus?(?![-_]\d)`), ([a, b]) => ({ gpus: Number(a ?? b) })],
  [
    words("(?<!kv~(?:cache~)?(?:dtype~)?)(?:(?:nv|mx)?fp(?:4|8|16|32)|bf16|int[48]|w[48]a(?:8|16))(?!~kv)"),
    (_, whole) => ({ precision: whole.toLowerCase() }),
  ],
];

const DISAGGREGATED = words("prefill|decode|pd|disagg(?:regated)?(?!~(?:false|off|0))");

/** The name without each phrase that `takes` accepts. */
export function readName(name: string, takes: (said: Said) => boolean): string {
  return READERS.reduce(
    (rest, [pattern, read]) =>
      rest.replace(pattern, (whole: string, ...groups: (string | undefined)[]) =>
        takes(known(read(groups, whole))) ? "_" : whole,
      ),
    name,
  );
}

export function withoutExtension(path: string): string {
  return path.replace(/(?:\.(?:jsonl?|csv|tsv|txt|log|out|md|ya?ml|xml|eval|gz|zst|xz|tar|tgz|zip))+(?=\/|$)/gi, "");
}

/** A name that gives one thing two values, such as `h100_vs_h200`, gives it none. */
function saidBy(name: string): Said {
  const all: Said[] = [];
  readName(name, (said) => all.push(said) > 0);
  const entries = all.flatMap((said) => Object.entries(said));
  const valuesOf = (key: string) => uniq(entries.flatMap(([other, value]) => (other === key ? `${value}` : [])));
  return Object.fromEntries(entries.map(([key, value]) => [key, valuesOf(key).length > 1 ? undefined : value]));
}

/** What a run's path says of it. A deeper name knows better. */
export function fieldsFromNames(path: string): Fields {
  const said: Said = Object.assign({}, ...withoutExtension(path).split("/").map(saidBy));
  const { tp, pp, ep, dp, workers, ...fields } = said;
  // Beside separate prefill and decode workers, a size is one worker's and says nothing of the whole.
  const topology = workers ?? (path.match(DISAGGREGATED) ? undefined : topologyOfSizes({ tp, pp, ep, dp }));
  return plausibleFields({ ...fields, topology });
}

const WARM_UP = words("(?<!(?:no|with|without|skip|after|post|num)~)warm~up\\d*(?!~(?:true|false|on|off|requests))");

export function namesWarmUp(path: string): boolean {
  return path.match(WARM_UP) !== null;
}
