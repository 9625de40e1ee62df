/** Reads a JSON document that is mostly lists of requests, in the memory that one request takes. */
import { describeLimit, limitOf } from "@/lib/domain/api/limits";
import { DamagedFile, type Source } from "@/lib/formats/format";
import { countLineFeeds } from "@/lib/util/encoding";
import { parseDocuments, parseLine } from "./json";
import { bareChunks } from "./source";

/** `list` is the dotted path of the list that the item is in, which is empty for a document that is a list. */
export type ItemVisitor = (item: unknown, list: string) => void;

interface Container {
  /** The key or index that is being read. */
  at: string | number;
  /** Set for a list whose items are taken out. */
  list?: string;
  /** Whether its items are passed over unread. */
  skipped?: boolean;
}

const LONGEST_KEY = 200;

class ListSplitter {
  /** The document less the items taken out. */
  private rest = "";
  /** What the piece being read adds to that. */
  private added = "";
  /** The item being read, or null between items. */
  private item: string | null = null;
  private itemDepth = 0;
  private readonly open: Container[] = [];
  private inString = false;
  private escaped = false;
  private lastString = "";
  private lines = 1;
  private itemLine = 1;

  constructor(
    private readonly lists: RegExp,
    private readonly visit: ItemVisitor,
    private readonly wanted?: (list: string) => boolean,
  ) {}

  /** The place after the string that is open, or the end of the text. */
  private skipString(text: string, from: number): number {
    const mark = /["\\]/g;
    mark.lastIndex = from + Number(this.escaped);
    while (mark.lastIndex <= text.length && mark.test(text)) {
      if (text[mark.lastIndex - 1] === '"') {
        [this.inString, this.escaped] = [false, false];
        return mark.lastIndex;
      }
      mark.lastIndex++;
    }
    [this.inString, this.escaped] = [true, mark.lastIndex > text.length];
    return text.length;
  }

  private keep(text: string): void {
    const inside = this.open.at(-1);
    if (this.item === null) this.added += this.wanted && inside?.list !== undefined ? "" : text;
    else if (!inside?.skipped) this.item += text;
    if (Math.max(this.rest.length, this.item?.length ?? 0) > limitOf("documentBytes"))
      throw new DamagedFile(`even without its lists of requests it is past ${describeLimit("documentBytes")}`);
  }

  private enter(mark: string): void {
    if (this.open.length >= limitOf("documentDepth"))
      throw new DamagedFile(`it is past ${describeLimit("documentDepth")}`);
    const path = mark === "[" ? this.open.map(({ at }) => at).join(".") : null;
    const list = path !== null && this.lists.test(path) ? path : undefined;
    this.open.push(
      path === null ? { at: "" } : { at: 0, list, skipped: list !== undefined && this.wanted?.(list) === false },
    );
  }

  /** A 0 stands for the item, so that what lies between items is still checked, and errors keep their line. */
  private finishItem({ list = "", skipped }: Partial<Container> = {}): void {
    const text = this.item ?? "";
    this.item = null;
    if (skipped) return;
    const value = parseLine(text);
    if (value === undefined) throw new DamagedFile(`its JSON is not valid from line ${this.itemLine}`);
    if (!this.wanted) this.added += `0${"\n".repeat(countLineFeeds(text, 0, text.length))}`;
    this.visit(value, list);
  }

  read(text: string): void {
    const [anyMark, bracket] = [/["{}[\],:]/g, /["{}[\]]/g];
    let [at, kept, counted] = [0, 0, 0];
    const keepUpTo = (end: number): void => {
      this.keep(text.slice(kept, end));
      kept = end;
    };
    while (at < text.length) {
      if (this.inString) {
        const from = at;
        at = this.skipString(text, from);
        if (this.item === null && this.lastString.length < LONGEST_KEY) this.lastString += text.slice(from, at);
        continue;
      }
      const marks = this.item === null ? anyMark : bracket;
      marks.lastIndex = at;
      if (!marks.test(text)) break;
      at = marks.lastIndex;
      const [mark = "", inside] = [text[at - 1], this.open.at(-1)];
      const opens = mark === "{" || mark === "[";
      if (mark === '"') [this.inString, this.lastString] = [true, ""];
      else if (this.item !== null) {
        this.itemDepth += opens ? 1 : -1;
        if (this.itemDepth > 0) continue;
        keepUpTo(at);
        this.finishItem(inside);
      } else if (opens && inside?.list !== undefined) {
        keepUpTo(at - 1);
        this.lines += countLineFeeds(text, counted, at);
        counted = at;
        [this.item, this.itemDepth, this.itemLine] = ["", 1, this.lines];
      } else if (opens) {
        keepUpTo(at);
        this.enter(mark);
      } else if (mark === "}" || mark === "]") {
        keepUpTo(at - 1);
        this.open.pop();
      } else if (inside && typeof inside.at === "number") inside.at++;
      else if (inside && mark === ":") inside.at = this.lastString.slice(0, -1);
    }
    keepUpTo(text.length);
    // A part of a piece would keep the whole piece in memory, so it is copied.
    this.rest += Buffer.from(this.added, "utf16le").toString("utf16le");
    this.added = "";
    this.lines += countLineFeeds(text, counted, text.length);
  }

  finish(): unknown {
    if (this.item !== null || (this.wanted && this.open.length > 0))
      throw new DamagedFile(`its JSON is cut short at line ${this.lines}`);
    const { values, damage } = parseDocuments(this.rest);
    // Without its lists, the document's lines are not the file's.
    if (damage) throw new DamagedFile(this.wanted ? "its JSON is not valid" : damage);
    if (values.length !== 1) throw new DamagedFile("it is not one JSON document");
    return values[0];
  }
}

/**
 * Hands over each object in the lists whose paths match, and returns the document with a 0 in the place of each. With
 * `wanted`, those lists are left empty, so that memory does not grow with them, and only the wanted ones are parsed.
 */
export async function readLargeJson(
  source: Source,
  lists: RegExp,
  visit: ItemVisitor,
  wanted?: (list: string) => boolean,
): Promise<unknown> {
  const splitter = new ListSplitter(lists, visit, wanted);
  for await (const text of bareChunks(source)) splitter.read(text);
  return splitter.finish();
}
