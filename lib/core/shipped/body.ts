import { z } from 'zod';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { isUncompared, type ShippedStep } from './shipment';

const commits = z.array(z.object({ sha: z.string(), subject: z.string() }));
const json = z.string().nullable().describe("As JSON; null where the key isn't set.");

export const shippedSchema = z.object({
  shipped: z
    .array(
      z.object({
        module: z.string(),
        from: z.string().describe('Its last good commit before.'),
        commits: commits.describe("Those that change the module's inputs, newest first."),
        undone: commits.describe('Those that `from` had and this version lacks.'),
        keys: z.array(z.object({ key: z.string(), before: json, after: json })).describe('Of the clusters file.'),
      }),
    )
    .nullable()
    .describe('The modules whose inputs it changed. Null without a repository.'),
  notCompared: z.array(z.string()).describe('The modules of which that is not known.'),
});

/** What a run shipped, for the API and for webhooks. */
export function shippedBody(steps: readonly ShippedStep[], { facts }: Repository): z.output<typeof shippedSchema> {
  const brief = (infos: CommitInfo[]): z.output<typeof commits> => infos.map(({ sha, subject }) => ({ sha, subject }));
  const shipped = steps.flatMap(({ module, change, from, commits, undone, keys }) =>
    change === 'changed' && from ? { module, from, commits: brief(commits), undone: brief(undone), keys } : [],
  );
  return { shipped: facts && shipped, notCompared: steps.filter(isUncompared).map(({ module }) => module) };
}
