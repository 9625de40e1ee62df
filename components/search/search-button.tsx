"use client";

import { Search } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useState } from "react";
import { showOnce } from "@/components/ui/dialog";
import { SEARCH_INPUT } from "./search-input";

const SearchBox = lazy(async () => ({ default: (await import("./search-box")).SearchBox }));

function opensSearch({ key, ctrlKey, metaKey, altKey, shiftKey, target }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey) return key === "k" && !altKey && !shiftKey;
  return key === "/" && !(target instanceof Element && target.closest("input, textarea, select, dialog"));
}

/** Left to itself the dialog would focus the box's frame, which takes no text. */
function showAtInput(dialog: HTMLDialogElement | null): void {
  showOnce(dialog);
  dialog?.querySelector("input")?.focus();
}

function SearchDialog({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState("");
  const [enteredEarly, setEnteredEarly] = useState(false);
  // A plain box takes the first keys, which come before the real one has loaded.
  const standIn = (
    <input
      {...SEARCH_INPUT}
      value={text}
      onChange={(event) => setText(event.target.value)}
      onKeyDown={({ key }) => key === "Enter" && setEnteredEarly(true)}
    />
  );
  return (
    <dialog
      ref={showAtInput}
      aria-label="Search"
      onClose={onClose}
      onPointerDown={({ target, currentTarget }) => target === currentTarget && currentTarget.close()}
      className="mx-auto mt-4 w-[calc(100%-2rem)] max-w-2xl overflow-hidden rounded-xl border bg-surface text-ink shadow-2xl backdrop:bg-black/40 sm:mt-[12vh]"
    >
      <Suspense fallback={standIn}>
        <SearchBox
          text={text}
          onText={setText}
          enteredEarly={enteredEarly}
          onEnteredEarly={setEnteredEarly}
          onDone={onClose}
        />
      </Suspense>
    </dialog>
  );
}

export function SearchButton(): ReactNode {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    function listen(event: KeyboardEvent): void {
      if (!opensSearch(event)) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="/ Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-8 items-center gap-2 rounded-md border bg-surface px-2 text-muted hover:text-ink"
      >
        <Search size={14} aria-hidden />
        Search
        <kbd aria-hidden className="ml-auto rounded border bg-raised px-1.5 font-sans text-xs max-lg:hidden">
          /
        </kbd>
      </button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
