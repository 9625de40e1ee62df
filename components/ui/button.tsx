import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

export type ButtonLook = "primary" | "danger" | "plain" | "quiet";

const LOOKS: Record<ButtonLook, string> = {
  primary: "h-8 bg-accent px-3 text-on-accent enabled:hover:opacity-90",
  danger: "h-8 bg-bad px-3 text-on-accent enabled:hover:opacity-90",
  plain: "h-8 border bg-surface px-2.5 not-disabled:hover:bg-raised",
  quiet: "h-7 px-1.5 text-muted not-disabled:hover:bg-raised not-disabled:hover:text-ink",
};

/** For a link that should look like a button. */
export function buttonClass(look: ButtonLook = "plain"): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium disabled:opacity-50 print:hidden",
    LOOKS[look],
  );
}

export function Button({
  look,
  icon: Icon,
  children,
  className,
  ...rest
}: ComponentProps<"button"> & { look?: ButtonLook; icon?: LucideIcon }): ReactNode {
  return (
    <button type="button" className={clsx(buttonClass(look), className)} {...rest}>
      {Icon && <Icon size={14} aria-hidden />}
      {children}
    </button>
  );
}
