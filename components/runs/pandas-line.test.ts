import { expect, test } from "vitest";
import { pandasLine } from "./pandas-line";

test("the line asks for a token only on a board that needs one", () => {
  expect(pandasLine("http://board/runs.csv", false)).toMatch(
    /^import pandas as pd; [^\n]+"http:\/\/board\/runs.csv", parse/,
  );
  expect(pandasLine("http://board/runs.csv", true)).toMatch(
    /^import os, pandas.*"Bearer " \+ os.environ\["STRESSBOARD_TOKEN"\]/,
  );
});
