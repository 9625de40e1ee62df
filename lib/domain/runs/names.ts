const VENDOR = /^(?:nvidia|amd|intel)[\s_-]+(?:(?:instinct|tesla|geforce)[\s_-]+)?/i;
/** The shape of a chip's name (GB300, H20, L40S, MI355X), so that a new GPU needs no code. */
const CHIP = /^(?:\d+X)?([A-Z]{1,2}\d{2,4}[A-Z]?)(?:X\d+)?$/;

/** `NVIDIA B200-SXM-180GB`, `DGX_B200` and `b200` are all B200. Whole words only: GB200 is not B200. */
export function chipOf(typed: string): string {
  const name = typed.trim().replace(VENDOR, "").replace(/\s+/g, " ");
  if (!/^[\w .()/×-]+$/.test(name)) return name || typed.trim();
  const words = name.toUpperCase().split(/[^A-Z0-9]+/);
  const chip = words.map((word) => CHIP.exec(word)?.[1]).find(Boolean);
  if (chip) return chip;
  return /^[a-z]\d$/i.test(name) ? name.toUpperCase() : name.replaceAll("_", " ");
}

/**
 * The chip, and its form where that is other hardware: `H100 PCIe`, `H200 NVL`, `A100 80GB`. SXM is the usual form, and
 * has the chip's own name.
 */
export function normaliseHardware(typed: string): string {
  const chip = chipOf(typed);
  if (!/^(?:[AH][18]00|H200)$/.test(chip)) return chip;
  const form = /pcie/i.test(typed) ? "PCIe" : /nvl(?![a-z\d])/i.test(typed) ? "NVL" : null;
  const memory = chip.startsWith("A") && /(?<!\d)([48]0) ?G(?:i?B)?(?![a-z\d])/i.exec(typed)?.[1];
  return [chip, form, memory && `${memory}GB`].filter(Boolean).join(" ");
}

const CACHE_FOLDER = /models--[^/\\]+?--([^/\\]+)/;
const PATH_LIKE = /^[\w.@+:~=/\\-]+$|^(?:\/|[A-Za-z]:\\)[\w .@+~=/\\-]+$/;
/** A last folder that many different models share. */
const SAYS_NOTHING =
  /^(?:\d+(?:\.\d+)?[bm]|hf|model|final|latest|main|weights|engines?|v?\d+|(?:checkpoint|ckpt|epoch|step)[-_]?\d*|(?:nv|mx)?(?:fp|bf|int)\d+|tp\d+)$/i;

/** One name for a model's hub name, folder and cache path: the last part that names it. */
export function normaliseModel(typed: string): string {
  const name = typed.trim();
  if (!PATH_LIKE.test(name)) return name;
  const cached = CACHE_FOLDER.exec(name)?.[1];
  if (cached) return cached;
  const parts = name.split(/[/\\]+/).filter((part) => part && part !== "." && part !== "..");
  const naming = parts.findLastIndex((part) => !SAYS_NOTHING.test(part));
  return parts.slice(Math.max(0, naming)).join("-") || name;
}

/** Spellings with the same key are one model: `gpt_oss_120b` in a test id is `GPT-OSS-120B`. */
export function modelKey(name: string): string {
  return normaliseModel(name)
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
}
