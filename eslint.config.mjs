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

const ui = ['@/app/*', '@/components/*', '@/lib/client/*'];

export default defineConfig(
  { ignores: ['.next', 'dist', 'next-env.d.ts', 'test-results', 'playwright-report'] },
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
  room(['lib/domain/**'], { never: [...ui, '@/lib/adapters/*', '@/lib/server/*', '@/lib/cli/*', 'node:*', 'react'] }),
  room(['lib/adapters/**'], { never: [...ui, '@/lib/server/*', '@/lib/cli/*'] }),
  room(['lib/server/**'], { never: [...ui, '@/lib/cli/*'] }),
  room(['lib/cli/**'], { never: [...ui, '@/lib/adapters/*'] }),
  room(['app/**'], { never: ['@/lib/adapters/*', '@/lib/cli/*'] }),
  room(['components/**'], { never: ['@/app/*', '@/lib/adapters/*', '@/lib/cli/*'], typesOf: ['@/lib/server/*'] }),
  room(['lib/client/**'], {
    never: ['@/app/*', '@/components/*', '@/lib/adapters/*', '@/lib/cli/*'],
    typesOf: ['@/lib/server/*'],
  }),
);
