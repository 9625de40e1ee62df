"use client";

import clsx from "clsx";
import { Command } from "cmdk";
import { CircleHelp } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { DESTINATIONS } from "@/components/layout/destinations";
import { useFollowing } from "@/components/layout/following";
import { useQuestions } from "@/components/layout/questions";
import { TONE_TEXT } from "@/components/ui/status";
import { noteDeparture } from "@/lib/client/address";
import { useApi } from "@/lib/client/api";
import { type Entry, type Groups, resultGroups } from "./result-groups";
import { SEARCH_INPUT } from "./search-input";

const TYPING_PAUSE_MS = 120;

/** While `waiting`, the groups are still those of earlier text. */
function useGroups(text: string): { groups: Groups; waiting: boolean; error: Error | null } {
  const [q, setQ] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setQ(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const { data, error, isPending, isPlaceholderData } = useApi("/search", { query: { q }, enabled: q !== "" });
  const follow = useFollowing();
  const Pages = DESTINATIONS.flat().map((page) => ({ ...page, href: follow(page.href) }));
  const Questions = useQuestions().map((question) => ({ ...question, icon: CircleHelp }));
  if (!text) return { groups: { Questions, Pages }, waiting: false, error: null };
  const words = text.toLowerCase().split(/\s+/);
  const fits = ({ label }: Entry): boolean => words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`));
  return {
    groups: { Pages: Pages.filter(fits), ...(data && resultGroups(data)), Questions: Questions.filter(fits) },
    waiting: q !== text || isPending || isPlaceholderData,
    error,
  };
}

function Item({ entry, value, onOpen }: { entry: Entry; value: string; onOpen(): void }): ReactNode {
  const { label, icon: Icon, tone = "neutral", note } = entry;
  return (
    <Command.Item
      value={value}
      onSelect={onOpen}
      className="flex cursor-pointer gap-2.5 rounded-md px-2 py-1.5 data-[selected=true]:bg-accent/10"
    >
      <Icon size={14} className={clsx("mt-[3px] shrink-0", TONE_TEXT[tone])} aria-hidden />
      <span className="min-w-0 [overflow-wrap:anywhere]">
        {label}
        {note && <span className="block text-muted text-xs">{note}</span>}
      </span>
    </Command.Item>
  );
}

interface SearchBoxProps {
  text: string;
  onText(text: string): void;
  /** Enter came before the answer, or before this box had loaded. */
  enteredEarly: boolean;
  onEnteredEarly(entered: boolean): void;
  onDone(): void;
}

export function SearchBox({ text, onText, enteredEarly, onEnteredEarly, onDone }: SearchBoxProps): ReactNode {
  const router = useRouter();
  const { groups, waiting, error } = useGroups(text.trim());
  const [choice, setChoice] = useState<{ text: string; key: string } | null>(null);
  const keyOf = (heading: string, { href }: Entry): string => `${heading} ${href}`;
  const shown = Object.entries(groups).filter(([, entries]) => entries.length > 0);
  const keys = shown.flatMap(([heading, entries]) => entries.map((entry) => keyOf(heading, entry)));
  // A choice outlasts the answer's arrival, but not more typing.
  const chosen = choice?.text === text && keys.includes(choice.key) ? choice.key : null;
  function open({ href }: Entry): void {
    noteDeparture(href);
    router.push(href);
    onDone();
  }
  // With no choice made, an early Enter opens the answer's first entry, not one left from earlier text.
  useEffect(() => {
    if (!enteredEarly || waiting) return;
    onEnteredEarly(false);
    const first = shown[0]?.[1][0];
    if (first) open(first);
  });
  return (
    <Command
      label="Search"
      loop
      shouldFilter={false}
      vimBindings={false}
      value={chosen ?? keys[0] ?? ""}
      // The list also moves to its first entry by itself, which is nobody's choice.
      onValueChange={(key) => setChoice(key === keys[0] ? null : { text, key })}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !waiting || chosen) return;
        event.preventDefault();
        onEnteredEarly(true);
      }}
    >
      <Command.Input {...SEARCH_INPUT} value={text} onValueChange={onText} />
      <Command.List
        label="Results"
        aria-busy={waiting}
        className="max-h-[min(30rem,65dvh)] scroll-py-8 overflow-y-auto border-t px-2"
      >
        {shown.map(([heading, entries]) => (
          <Command.Group
            key={heading}
            heading={<span className="block px-2 pt-2.5 pb-1 font-medium text-muted text-xs">{heading}</span>}
            className="last:pb-2"
          >
            {entries.map((entry) => (
              <Item key={entry.href} entry={entry} value={keyOf(heading, entry)} onOpen={() => open(entry)} />
            ))}
          </Command.Group>
        ))}
      </Command.List>
      <p
        role="status"
        className={clsx("px-4 py-2 text-muted text-xs [overflow-wrap:anywhere]", shown.length > 0 && "border-t")}
      >
        {error?.message ??
          (waiting
            ? "Searching…"
            : shown.length === 0
              ? `Nothing matches “${text.trim()}”. Try part of a name, or a run's id.`
              : "↑ ↓ to choose · Enter to open · Esc to close")}
      </p>
    </Command>
  );
}
