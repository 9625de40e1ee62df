"use client";

import clsx from "clsx";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Button } from "./button";

export function Code({
  children,
  copyable,
  wrap,
}: {
  children: string;
  /** `icon` leaves the word off the button, where room is short. */
  copyable?: boolean | "icon";
  wrap?: boolean;
}): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    // A board served over plain HTTP has no clipboard, so the text is selected too, ready for Ctrl-C.
    if (block.current) getSelection()?.selectAllChildren(block.current);
    setCopied(
      await (navigator.clipboard?.writeText(children).then(
        () => true,
        () => false,
      ) ?? document.execCommand("copy")),
    );
  }
  return (
    <div className="flex min-w-0 items-start rounded-md bg-raised">
      <pre
        ref={block}
        tabIndex={0}
        className={clsx(
          "max-h-80 min-w-0 flex-1 overflow-auto p-3 text-left font-mono text-xs leading-5",
          wrap && "whitespace-pre-wrap [overflow-wrap:anywhere]",
        )}
      >
        {children}
      </pre>
      {copyable && (
        <Button look="quiet" icon={copied ? Check : Copy} className="m-2" onClick={copy}>
          <span className={copyable === "icon" ? "sr-only" : undefined}>{copied ? "Copied" : "Copy"}</span>
        </Button>
      )}
    </div>
  );
}
