"use client";

import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Role } from "@/lib/domain/access/roles";
import { Button, type ButtonLook } from "./button";
import { Form, type FormProps } from "./form";
import { WithRole } from "./sign-in";

export function showOnce(dialog: HTMLDialogElement | null): void {
  if (dialog && !dialog.open) dialog.showModal();
}

/** The browser's own modal, which holds the focus and closes on Escape. It is open for as long as it is rendered. */
export function Dialog({
  title,
  wide,
  onClose,
  children,
}: {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  return (
    <dialog
      ref={showOnce}
      // React hands a parent the close of a dialog inside it.
      onClose={({ target, currentTarget }) => target === currentTarget && onClose()}
      aria-labelledby={id}
      className={clsx(
        "m-auto w-[calc(100%-2rem)] whitespace-normal rounded-xl border bg-surface p-5 text-left font-normal text-[13px] text-ink shadow-2xl backdrop:bg-black/40",
        wide ? "max-w-2xl" : "max-w-md",
      )}
    >
      <h2 id={id} className="mb-3 font-semibold text-[15px] [overflow-wrap:anywhere]">
        {title}
      </h2>
      {children}
    </dialog>
  );
}

interface DialogButtonProps {
  /** The button's text. */
  label: string;
  title?: string;
  needs: Role;
  icon?: LucideIcon;
  look?: ButtonLook;
  wide?: boolean;
  children(close: () => void): ReactNode;
}

/** A button that opens a dialog. Someone without the role is asked to sign in first, and then goes on. */
export function DialogButton({
  label,
  title = label,
  needs,
  icon,
  look,
  wide,
  children,
}: DialogButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button icon={icon} look={look} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && (
        <Dialog title={title} wide={wide} onClose={close}>
          <WithRole needs={needs} onCancel={close}>
            {children(close)}
          </WithRole>
        </Dialog>
      )}
    </>
  );
}

type ActionProps<Result> = Omit<DialogButtonProps, "children"> & Omit<FormProps<Result>, "onCancel">;

/** The same, for a dialog that is one form. */
export function Action<Result>({
  label,
  title,
  needs,
  icon,
  look,
  wide,
  onDone,
  ...form
}: ActionProps<Result>): ReactNode {
  return (
    <DialogButton {...{ label, title, needs, icon, look, wide }}>
      {(close) => (
        <Form
          {...form}
          onCancel={close}
          onDone={(result) => {
            close();
            onDone?.(result);
          }}
        />
      )}
    </DialogButton>
  );
}
