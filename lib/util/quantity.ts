/** A number as an operator writes it: `20000`, `20,000`, `8 GB` or `1MiB`. NaN if it is none. */
export function parseQuantity(text: string): number {
  const [, digits = "", prefix = "", binary] = /^(.*?)\s*(?:([kmgt])(i)?b?|b)?$/is.exec(text.trim()) ?? [];
  const number = Number(/^\d{1,3}(?:,\d{3})+$/.test(digits) ? digits.replaceAll(",", "") : digits || Number.NaN);
  return number * (binary ? 1024 : 1000) ** (prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0);
}
