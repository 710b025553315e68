import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const tests = ['**/*.test.{ts,tsx}', '**/*.fixture.ts', 'e2e/**', 'bench/**', '*.config.ts'];

/** Imports run one way; see docs/architecture.md. `typesOf` may be imported as types only. */
function room(files, { never, typesOf = [] }) {
  const patterns = [
    { group: ['../*'], message: 'Import from another folder by its @/ path.' },
    { group: never, message: 'Imports run one way; see docs/architecture.md.' },
    ...typesOf.map((name) => ({ group: [name], allowTypeImports: true, message: 'Only its types may be used here.' })),
  ];
  return { files, ignores: tests, rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] } };
}

const ui = ['@/app/*', '@/components/*', '@/lib/client/*', '/react', '/next'];
const aboveFeatures = [...ui, '@/lib/server/*', '@/lib/cli/*'];
// A feature's rules lie a folder deeper, and so name their own feature by its path.
const featureRooms = readdirSync(new URL('lib/features', import.meta.url)).map((name) =>
  room([`lib/features/${name}/**`], { never: [...aboveFeatures, '@/lib/features/*', `!@/lib/features/${name}`] }),
);
// A folder of core imports only those that stand before it here. One that isn't listed can import no other.
const CORE_ORDER = [
  ...['collections', 'time', 'text', 'errors', 'pages'],
  ...['catalogue', 'git', 'audit-log', 'ci', 'workloads', 'evidence', 'live-state', 'fleet'],
  ...['document', 'versions', 'shipped', 'exceptions', 'plan', 'api', 'feature', 'display'],
];
const belowCore = [...aboveFeatures, '@/lib/features/*', '@/lib/adapters/*', 'node:*', '@/lib/core/*'];
const coreRooms = CORE_ORDER.map((name, n) =>
  room([`lib/core/${name}/**`], {
    never: [...belowCore, ...CORE_ORDER.slice(0, n).map((one) => `!@/lib/core/${one}`)],
  }),
);
const noClock = { message: 'Rules are handed the time.' };

export default defineConfig(
  { ignores: ['.next', '.dev', 'dist', 'next-env.d.ts', 'test-results', 'playwright-report'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [tseslint.configs.recommended] },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['{app,components,lib/client}/**'], extends: [reactHooks.configs.flat.recommended] },
  room(['lib/core/**'], { never: belowCore }),
  coreRooms,
  room(['lib/adapters/**'], { never: [...aboveFeatures, '@/lib/features/*'] }),
  featureRooms,
  room(['lib/server/**'], { never: ['@/app/*', '@/components/*', '@/lib/client/*', '@/lib/cli/*'] }),
  room(['lib/cli/**'], { never: [...ui, '@/lib/adapters/*', '!@/lib/adapters/log', '!@/lib/adapters/dashboard'] }),
  room(['app/**'], { never: ['@/lib/adapters/*', '@/lib/cli/*'], typesOf: ['@/lib/features/*'] }),
  room(['components/**'], {
    never: ['@/app/*', '@/lib/adapters/*', '@/lib/server/*', '@/lib/cli/*'],
    typesOf: ['@/lib/features/*'],
  }),
  room(['lib/client/**'], {
    never: ['@/app/*', '@/components/*', '@/lib/features/*', '@/lib/adapters/*', '@/lib/server/*', '@/lib/cli/*'],
  }),
  {
    files: ['lib/core/**', 'lib/features/*/rules/**'],
    ignores: tests,
    rules: {
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', ...noClock }],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name=Date][arguments.length=0]', ...noClock },
      ],
    },
  },
);
