import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These modules keep credentials for the life of a process. */
const NEED_A_PROCESS_EACH = ['lib/adapters/{aws,kube}/**/*.test.ts'];

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    setupFiles: ['e2e/harness/isolate.ts', 'lib/adapters/log/quiet.fixture.ts'],
    // The longest files mostly wait for real servers.
    maxWorkers: availableParallelism() + 1,
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 180_000,
    projects: [
      { extends: true, test: { name: 'isolated', include: NEED_A_PROCESS_EACH } },
      {
        extends: true,
        // Loading the modules costs more than most files' tests, so files share them. A test undoes what it changes.
        test: {
          name: 'shared',
          include: ['{app,lib,components}/**/*.test.{ts,tsx}'],
          exclude: NEED_A_PROCESS_EACH,
          isolate: false,
        },
      },
    ],
  },
});
