/** One line with no control characters, so that a name or a log line cannot steer a terminal or forge a line. */
export function printable(text: string): string {
  return text.replace(/[\t\r\n\u2028\u2029]+/g, " ").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, "?");
}
