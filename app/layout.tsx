import "@fontsource-variable/inter/wght.css";
import "./globals.css";
import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { preload } from "react-dom";
import { Providers } from "@/components/layout/providers";
import { Shell } from "@/components/layout/shell";

export const metadata: Metadata = {
  title: { default: "Stressboard", template: "%s · Stressboard" },
  description: "The results board for teams that ship LLM serving stacks",
  icons: {
    icon: [
      { url: "/favicon.ico", sizes: "32x32" },
      { url: "/icon.svg", type: "image/svg+xml" },
    ],
  },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // Every page waits for this answer, so it is fetched while the scripts load.
  preload("/api/v1/board", { as: "fetch", crossOrigin: "anonymous" });
  const theme = (await cookies()).get("stressboard_theme")?.value;
  return (
    <html lang="en" data-theme={theme === "light" || theme === "dark" ? theme : undefined}>
      <body>
        <Providers>
          <Shell demo={process.env.STRESSBOARD_DEMO === "1"}>{children}</Shell>
        </Providers>
      </body>
    </html>
  );
}
