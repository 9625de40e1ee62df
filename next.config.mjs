/** @type {import("next").NextConfig} */
export default {
  output: "standalone",
  poweredByHeader: false,
  // `next dev` would write an AGENTS.md into the checkout.
  agentRules: false,
  experimental: { agentUpgrade: false },
  serverExternalPackages: ["piscina"],
  images: { unoptimized: true },
  // `npm test` checks types itself, once.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingExcludes: { "*": ["node_modules/@img/**", "node_modules/sharp/**"] },
};
