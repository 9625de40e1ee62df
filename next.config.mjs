/** @type {import("next").NextConfig} */
export default {
  output: "standalone",
  // In production, lib/server runs the API and compresses every answer. So a build leaves out the `.ts` files, which are its routes.
  pageExtensions: process.env.NODE_ENV === "production" ? ["tsx"] : ["tsx", "ts"],
  compress: false,
  poweredByHeader: false,
  // `next dev` would write an AGENTS.md into the checkout.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Loading every page before it is asked for would add a second to each start.
    preloadEntriesOnStart: false,
    // Writing it takes a quarter of a build, and most checkouts are built once.
    turbopackFileSystemCacheForBuild: false,
  },
  serverExternalPackages: ["piscina"],
  images: { unoptimized: true },
  // `npm test` checks types itself, once.
  typescript: { ignoreBuildErrors: true },
  outputFileTracingExcludes: { "*": ["node_modules/@img/**", "node_modules/sharp/**"] },
};
