/** Only a key travels in the address, so that no link can make the board say something of its own. */
export const SIGN_IN_FAILURES = {
  unreachable: {
    title: "The sign-in provider cannot be reached",
    advice: "Try again in a moment. Tokens work as usual, and so does any browser that is already signed in.",
  },
  stale: {
    title: "This sign-in cannot be finished",
    advice: "It was not started in this browser, was finished already, or took over ten minutes.",
  },
  "used-code": {
    title: "The provider refused this sign-in's code",
    advice: "It was used already, or has expired.",
  },
  denied: {
    title: "The provider did not sign you in",
    advice: "The sign-in was cancelled, or your account may not use this board.",
  },
  "no-role": {
    title: "Your account has no role on this board",
    advice: "Ask an admin to give you one. They will find you in Settings, under Access.",
  },
  failed: {
    title: "The provider's answer could not be used",
    advice: "The board or the provider may be set up wrongly. The server's log has the cause.",
  },
};

export type SignInFailure = keyof typeof SIGN_IN_FAILURES;

export function isSignInFailure(key: unknown): key is SignInFailure {
  return typeof key === "string" && Object.hasOwn(SIGN_IN_FAILURES, key);
}
