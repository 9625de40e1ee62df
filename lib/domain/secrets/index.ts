export { findSecrets } from "./find";
export { MASK, maskName, maskPath, maskValue, replaceSpans } from "./replace";
export type { Span } from "./rule";
