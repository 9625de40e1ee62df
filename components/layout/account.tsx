"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { LogIn, LogOut, SunMoon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { SignInForm } from "@/components/ui/sign-in";
import { send } from "@/lib/client/api";
import { useSession } from "@/lib/client/session";

function switchTheme(): void {
  const page = document.documentElement;
  const theme = getComputedStyle(page).colorScheme === "dark" ? "light" : "dark";
  page.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the cookie store needs HTTPS, which a cluster's board may lack
  document.cookie = `stressboard_theme=${theme}; Path=/; Max-Age=31536000; SameSite=Lax`;
}

export function Account(): ReactNode {
  const user = useSession().data?.user;
  const client = useQueryClient();
  const signOut = useMutation({ mutationFn: () => send("DELETE", "/session"), onSuccess: () => client.resetQueries() });
  const [signingIn, setSigningIn] = useState(false);
  const close = (): void => setSigningIn(false);
  return (
    <div className="mt-auto flex items-center justify-between gap-1 px-3 pb-3">
      {user ? (
        <Button
          look="quiet"
          icon={LogOut}
          aria-label={`Sign out ${user.name}`}
          title={`Signed in with the ${user.role} role`}
          onClick={() => signOut.mutate()}
        >
          <span className="max-w-24 truncate">{user.name}</span>
        </Button>
      ) : (
        <Button look="quiet" icon={LogIn} onClick={() => setSigningIn(true)}>
          Sign in
        </Button>
      )}
      <Button look="quiet" icon={SunMoon} aria-label="Switch between light and dark" onClick={switchTheme} />
      {signingIn && (
        <Dialog title="Sign in" onClose={close}>
          <SignInForm onDone={close} onCancel={close} />
        </Dialog>
      )}
    </div>
  );
}
