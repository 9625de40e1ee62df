/** What people write in the names of folders and files: `tp4`, `h200_x_8`, `in128_out2048`, `run_2`. */
import { uniq } from "es-toolkit";
import type { Fields } from "@/lib/domain/runs/fields";
import { normaliseHardware } from "@/lib/domain/runs/names";
import { plausibleFields } from "@/lib/domain/runs/read-fields";
import { gpusOf, type Parallelism, topologyOf, topologyOfSizes } from "@/lib/domain/runs/topology";
import { known } from "@/lib/util/collections";

/** A pattern that matches whole words only. `~` stands for an optional separator. */
export const words = (source: string): RegExp =>
  new RegExp(`(?<![a-z\\d])(?:${source.replaceAll("~", "[-_= ]?")})(?![a-z\\d]|\\.\\d)`, "gi");

/** In a name, anything could have the shape of a chip (`A22B`, `c128`), so only these are taken for one. */
const CHIP = String.raw`g[bh][23]00|gb10|b[23]00|h[128]00|h20|a[18]00|a10g?|a[34]0|a6000|l40s?|l20|v100|mi[23]\d\d[ax]?`;
const FORM = "(?:~(?:pcie|nvl|sxm\\d?|[48]0g|\\d{2,3}~gb))*";
const LENGTH = String.raw`(\d{1,7}k?)`;
const NUMBER = String.raw`(\d+(?:\.\d+)?)`;
const TOKENS = "(?:~(?:len(?:gth)?|tokens|toks?|tkns))?";
const SIZE = String.raw`(tp|pp|ep|dp|tensor~parallel(?:~size)?)~(\d{1,3})`;

export const asTokens = (text = ""): number => Number.parseFloat(text) * (/k$/i.test(text) ? 1024 : 1);

type Said = Pick<Fields, "hardware" | "gpus" | "precision" | "isl" | "osl" | "concurrency" | "requestRate"> &
  Partial<Pick<Parallelism, "tp" | "pp" | "ep">> & {
    dp?: number;
    /** A whole topology: `1p2d`, or what `tep8` stands for. */
    workers?: string;
    layout?: string;
    /** The 8 of `8xH100`, which is the machine's size. A server may use fewer, or several such machines. */
    installed?: number;
  };

/** `tp99` is a percentile, and `pp512` is llama-bench's prompt. */
const isSize = (name: string, size: number): boolean =>
  size > 0 && (name === "pp" ? size <= 16 : size <= 8 || (size % 4 === 0 && (name !== "tp" || size <= 72)));

function sizesIn(text: string): Said {
  const sizes = [...text.toLowerCase().matchAll(new RegExp(SIZE.replaceAll("~", "[-_= ]?"), "g"))];
  const named = sizes.map(([, name = "", size]) => [name.length > 2 ? "tp" : name, Number(size)] as const);
  return Object.fromEntries(named.filter(([name, size]) => isSize(name, size)));
}

/** In order. Each takes its words out of the name, so that the 4 of `tp_4_gpus_8` is read once. */
const READERS: [RegExp, (groups: (string | undefined)[], whole: string) => Said][] = [
  [words(`(?<!(?:draft|encoder)~)(?:${SIZE})+`), (_, whole) => sizesIn(whole)],
  [
    words(String.raw`([td])ep~([1-9]\d?)`),
    ([attention = "", size]) => ({
      layout: topologyOf({ tp: Number(size), ep: Number(size), attentionDp: /d/i.test(attention) }),
    }),
  ],
  [words(String.raw`ctx~(\d{1,3})~gen~(\d{1,3})`), ([ctx, gen]) => ({ workers: `ctx${ctx}-gen${gen}` })],
  [words(String.raw`\d{1,2}p~\d{1,2}d`), (_, whole) => ({ workers: whole.toLowerCase().replace(/\W|_/g, "") })],
  [
    words(`(?:isl|in|input|ip|i)${TOKENS}~${LENGTH}~(?:osl|out|output|op|o)${TOKENS}~${LENGTH}`),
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
    words(String.raw`(\d{1,3})~x~((?:${CHIP})${FORM})|((?:${CHIP})${FORM})(?:~x~(?!86)(\d{1,3}))?`),
    ([count, chip, other, otherCount]) => ({
      hardware: chip ?? other,
      installed: Number(count ?? otherCount) || undefined,
    }),
  ],
  // `gpus_0_1`, `gpus4-7` and `gpus4567` say which, not how many.
  [
    words(String.raw`(?<!(?:^|[-_])\d+[-_])(?:num~|n~)?gpus~(?!23|45|67|123)([1-9]\d{0,2})(?![-_,]\d\d?(?![a-z\d]))`),
    ([count]) => ({ gpus: Number(count) }),
  ],
  [words(String.raw`(\d{1,4})gpus?|(\d{1,4})~gpus?(?![-_]\d)`), ([a, b]) => ({ gpus: Number(a ?? b) })],
  [
    words("(?<!kv~(?:cache~)?(?:dtype~)?)(?:(?:nv|mx)?fp(?:4|8|16|32)|bf16|int[48]|w[48]a(?:8|16))(?!~kv)"),
    (_, whole) => ({ precision: whole.toLowerCase() }),
  ],
];

/** Beside these a size is one worker's, or one of several factors, and says nothing of the whole. */
const SEVERAL_WORKERS = words(
  [
    String.raw`prefill\d*|decode\d*|pd|disagg(?:regated)?(?!~(?:false|off|0))|ctx.*gen\w*`,
    String.raw`(?:[2-9]|\d\d)~x?~(?:replica|instance|worker|server)s?|(?:replica|instance|worker|server)s~(?:[2-9]|\d\d)`,
    String.raw`\d+~x~tp~\d+|tp~\d+~x~\d+|cp~(?:[2-9]|\d\d)`,
  ].join("|"),
);
const SEVERAL_NODES = words(String.raw`(?:[2-9]|\d\d)~nodes?|nodes~(?:[2-9]|\d\d)|multi~node`);
const COMPARISON = words("vs|versus");

/** The name without each phrase that `takes` accepts. */
export function readName(name: string, takes: (said: Said) => boolean): string {
  const isTaken = (said: Said): boolean => Object.keys(said).length > 0 && takes(said);
  return READERS.reduce(
    (rest, [pattern, read]) =>
      rest.replace(pattern, (whole: string, ...groups: (string | undefined)[]) =>
        isTaken(known(read(groups, whole))) ? "_" : whole,
      ),
    name,
  );
}

export function withoutExtension(path: string): string {
  return path.replace(/(?:\.(?:jsonl?|csv|tsv|txt|log|out|md|ya?ml|xml|eval|gz|zst|xz|tar|tgz|zip))+(?=\/|$)/gi, "");
}

/** A name that gives one thing two values, such as `h100_h200`, gives it none. `fp8_vs_awq` is about no one run. */
function saidBy(name: string): Said {
  if (name.match(COMPARISON)) return {};
  const all: Said[] = [];
  readName(name, (said) => all.push(said) > 0);
  const entries = all.flatMap((said) => Object.entries(said));
  const valuesOf = (key: string) =>
    uniq(
      entries.flatMap(([other, value]) =>
        other !== key ? [] : key === "hardware" ? normaliseHardware(`${value}`) : `${value}`,
      ),
    );
  return Object.fromEntries(entries.map(([key, value]) => [key, valuesOf(key).length > 1 ? undefined : value]));
}

/**
 * What a run's path says of it. A deeper name knows better. `hasLayout` is for a run whose files give its topology,
 * beside which the machine's size is not needed.
 */
export function fieldsFromNames(path: string, hasLayout = false): Fields {
  const said: Said = Object.assign({}, ...withoutExtension(path).split("/").map(saidBy));
  const { tp, pp, ep, dp, workers, layout, installed, ...fields } = said;
  const sizes = topologyOfSizes({ tp, pp, ep, dp });
  const isOneWorker = !path.match(SEVERAL_WORKERS);
  const own = layout && (sizes || pp) ? undefined : (layout ?? sizes);
  const topology = workers ?? (isOneWorker ? own : undefined);
  const used = gpusOf(own ?? null) ?? Math.max((tp ?? 1) * (pp ?? 1) * (dp ?? 1), ep ?? 1);
  const fillsMachine = !hasLayout && !workers && (own ? used === installed : isOneWorker && !path.match(SEVERAL_NODES));
  return plausibleFields({ ...fields, gpus: fields.gpus ?? (fillsMachine ? installed : undefined), topology });
}

/** In `c8_warmup100` it is a setting of a measured run. */
const WARM_UP = words(
  String.raw`(?<!(?:no|with|without|skip|after|post|num)~)(?!(?<=[-_])warm~up[=_]?(?:0|\d{2,4})(?!\d))warm~up\d*(?!~(?:true|false|on|off|req\w*|sweep|study))`,
);

export function namesWarmUp(path: string): boolean {
  return path.match(WARM_UP) !== null;
}
