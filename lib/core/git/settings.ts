import { z } from 'zod';
import { NOT_INPUTS, TOOLING_PATHS } from '@/lib/core/catalogue/catalogue';
import type { ModuleOverride, ModuleOverrides } from '@/lib/core/catalogue/module-facts';

export const USUAL_FILE = 'clusters.yaml';
export const USUAL_FOLDER = 'osdc';

const word = z.string().trim().min(1);
const words = z.array(word);
const timeoutSeconds = z.number().positive().default(300);

const innerPath = z
  .string()
  .trim()
  .transform((path) => path.replaceAll('\\', '/').replace(/^(\.(\/+|$))+/, ''))
  .refine((path) => !path.startsWith('/') && !path.split('/').includes('..'), {
    error: 'must be a relative path without "..", such as modules/keda/',
  });
const paths = z.array(
  innerPath.refine((path) => path !== '' && !/[*?]/.test(path), {
    error: 'must name a file or a folder, such as modules/keda/; patterns are not read here',
  }),
);

function isRegExp(pattern: string): boolean {
  try {
    new RegExp(pattern);
    return true;
  } catch {
    return false;
  }
}

const moduleOverride = z
  .strictObject({
    paths,
    extraPaths: paths,
    configKeys: words,
    extraConfigKeys: words,
    namespaces: words,
    namespaceKey: word.nullable(),
    helm: z.array(
      z.union(
        [
          z.strictObject({ name: word, timeoutSeconds }),
          z.strictObject({ pattern: word.refine(isRegExp, { error: 'must be a regular expression' }), timeoutSeconds }),
        ],
        { error: 'must be { name: RELEASE } or { pattern: REGEX }, with an optional timeoutSeconds' },
      ),
    ),
    waits: z.array(z.strictObject({ what: word, timeoutSeconds, fatal: z.boolean().default(true) })),
    needsHarbor: z.boolean(),
    notAwaited: words,
    clusterKinds: words,
    goesWith: words,
    extraGoesWith: words,
    goesWithOn: words,
    neededBy: words,
    extraNeededBy: words,
    removedAfter: words,
    extraRemovedAfter: words,
    drainedForRemoval: z.boolean(),
    removalDestroys: word,
  })
  .partial();

/** Keys of the `dashboard` section, as zod schemas. */
export const repoSettings = {
  /** Extends or overrides the built-in catalogue: pass it to `moduleFacts`. */
  modules: z
    .record(z.string(), moduleOverride)
    .prefault({})
    .transform((byName): ModuleOverrides => new Map<string, ModuleOverride>(Object.entries(byName))),
  /** Clusters in the order in which a deploy reaches them. Any others follow, in the order of the file. */
  rolloutOrder: words.optional(),
  repository: z
    .strictObject({
      /** The folder of clusters.yaml inside the repository; `.` for its top. */
      folder: innerPath.transform((path) => path.replace(/\/+$/, '')).optional(),
      mainBranch: word.optional(),
      /** The repository's page on its forge. */
      url: z
        .url({ protocol: /^https?$/, error: 'must be an http(s) address, such as https://github.com/pytorch/ci-infra' })
        .optional(),
      notInputs: words.default(NOT_INPUTS),
      toolingPaths: paths.default(TOOLING_PATHS),
    })
    .prefault({}),
};

export type RepoSettings = z.output<z.ZodObject<typeof repoSettings>>;
