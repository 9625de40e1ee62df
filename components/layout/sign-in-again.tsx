"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { SignInForm } from "@/components/ui/sign-in";
import { SIGNED_OUT } from "@/lib/client/api";
import { signInChannel, useHadRole, useSession } from "@/lib/client/session";
import { urlOf } from "@/lib/client/urls";

/** Opens over whatever is on the page when the session turns out to have ended. */
export function SignInAgain(): ReactNode {
  const [client, wasSignedIn, readsOpen] = [useQueryClient(), useHadRole("read"), useSession().data?.readsOpen];
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const channel = signInChannel();
    channel.onmessage = () => client.invalidateQueries().then(() => setOpen(false));
    const ask = (): void => {
      if (!wasSignedIn) return;
      setOpen(true);
      client.invalidateQueries({ queryKey: [urlOf("/session")] });
    };
    addEventListener(SIGNED_OUT, ask);
    return () => {
      channel.close();
      removeEventListener(SIGNED_OUT, ask);
    };
  }, [client, wasSignedIn]);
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
