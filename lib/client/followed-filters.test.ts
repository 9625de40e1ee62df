import { expect, test } from "vitest";
import { followedAfter, withFollowed } from "./followed-filters";

const visit = (before, address) => {
  const { pathname, searchParams } = new URL(address, "http://board");
  return followedAfter(before, pathname, searchParams);
};
const chosen = { model: "Qwen", hardware: "H200", lengths: "8192/1024" };

test("a filter outlasts a page that lacks it, and ends where it is cleared", () => {
  expect(visit(chosen, "/runs/abc")).toEqual(chosen);
  expect(visit(chosen, "/hardware?model=Qwen&lengths=8192/1024")).toEqual(chosen);
  expect(visit(chosen, "/runs?hardware=B200&verdict=fail")).toEqual({ hardware: "B200" });
});

test("lengths do not follow to another model", () => {
  expect(visit(chosen, "/accuracy?model=Muse&hardware=H200")).toEqual({ model: "Muse", hardware: "H200" });
});

test("a default that a page pinned stays behind, unless the reader had chosen the same", () => {
  const [query, defaults] = [new URLSearchParams("model=Qwen&hardware=H200"), new Map([["model", "Qwen"]])];
  expect(followedAfter({}, "/performance", query, defaults)).toEqual({ hardware: "H200" });
  expect(followedAfter({ model: "Qwen" }, "/performance", query, defaults)).toEqual({
    model: "Qwen",
    hardware: "H200",
  });
});

test("a link takes only its page's filters, and keeps its own", () => {
  expect(withFollowed("/settings", chosen)).toBe("/settings");
  expect(withFollowed("/hardware", chosen)).toBe("/hardware?model=Qwen&lengths=8192/1024");
  expect(withFollowed("/release?hardware=B200#cases", chosen)).toBe("/release?model=Qwen&hardware=B200#cases");
});
