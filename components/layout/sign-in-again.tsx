"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { SignInForm } from "@/components/ui/sign-in";
import { SIGNED_OUT, send } from "@/lib/client/api";
import { useHadRole, useSession } from "@/lib/client/session";
import { urlOf } from "@/lib/client/urls";

const LOOK_EVERY_MS = 1500;

/** Opens over whatever is on the page when the session turns out to have ended. */
export function SignInAgain(): ReactNode {
  const [client, wasSignedIn, readsOpen] = [useQueryClient(), useHadRole("read"), useSession().data?.readsOpen];
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const ask = (): void => {
      if (!wasSignedIn) return;
      setOpen(true);
      client.invalidateQueries({ queryKey: [urlOf("/session")] });
    };
    addEventListener(SIGNED_OUT, ask);
    return () => removeEventListener(SIGNED_OUT, ask);
  }, [client, wasSignedIn]);
  // The sign-in ends in another window, which may close before any message from it is passed on.
  useEffect(() => {
    if (!open) return;
    const timer = setInterval(async () => {
      const session = await send("GET", "/session").catch(() => null);
      if (session?.user) client.invalidateQueries().then(() => setOpen(false));
    }, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, [client, open]);
  function giveUp(): void {
    setOpen(false);
    if (!readsOpen) client.resetQueries();
  }
  return (
    open && (
      <Dialog title="Your session has ended" onClose={giveUp}>
        <p className="mb-3 text-muted">It expired, or was revoked. Sign in to go on: what you typed is kept.</p>
        <SignInForm keepsPage onDone={() => setOpen(false)} onCancel={giveUp} />
      </Dialog>
    )
  );
}
