import fs from "node:fs";
import path from "node:path";
import type { Files } from "./api";
import { ROOT } from "./board";

const CORPUS = path.resolve(ROOT, "../shared/corpus");

export const hasCorpus = fs.existsSync(path.join(CORPUS, "index.json"));
export const NO_CORPUS = "The corpus of real files is not at ../shared/corpus.";

export function corpusFile(name: string) {
  return fs.readFileSync(path.join(CORPUS, name));
}

export function corpusFolder(name: string): Files {
  const names = fs.readdirSync(path.join(CORPUS, name), { recursive: true, encoding: "utf8" });
  return Object.fromEntries(
    names
      .filter((each) => fs.statSync(path.join(CORPUS, name, each)).isFile())
      .map((each) => [each, corpusFile(path.join(name, each))]),
  );
}
