import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    include: ['{lib,components}/**/*.test.{ts,tsx}'],
    setupFiles: ['e2e/harness/isolate.ts'],
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
