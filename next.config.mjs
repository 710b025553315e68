import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('.', import.meta.url));

/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  // `npm run dev` serves at this address, and Next tells only localhost of edits by default.
  allowedDevOrigins: ['127.0.0.1'],
  turbopack: {
    // A lock file in a folder above the checkout would otherwise become the root.
    root,
    // Only pino's transports need it. We use none, and it can't be bundled.
    resolveAlias: { 'thread-stream': 'stream' },
  },
  // `npm test` checks the types, once.
  typescript: { ignoreBuildErrors: true },
  // Bundled, though Next would leave it out: see scripts/build.mjs.
  transpilePackages: ['pino'],
  // Nothing may be written inside the package while it serves.
  images: { unoptimized: true },
  experimental: {
    isrFlushToDisk: false,
    // The first page shouldn't wait for every other route to load.
    preloadEntriesOnStart: false,
    turbopackFileSystemCacheForBuild: true,
    turbopackSourceMaps: false,
  },
};
