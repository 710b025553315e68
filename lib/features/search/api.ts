import { z } from 'zod';
import { EXPORT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { readRef } from '@/lib/core/api/pasted-ref';
import { atParam, readQuery } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import type { Feature } from '@/lib/core/feature/feature';
import { MATCH_KINDS } from './match';
import { search, type SearchNeeds } from './search';

const MAX_QUERY_LENGTH = 2000;

export const searchQuery = z.object({
  q: z
    .string()
    .max(MAX_QUERY_LENGTH, `is longer than ${MAX_QUERY_LENGTH} characters`)
    .default('')
    .describe(
      "Part of a name, version, setting, value or commit's subject; a hash, a pull request, a run's id or a GitHub address.",
    ),
  at: atParam,
});

export const searchSchema = z.object({
  results: z
    .array(
      z.object({
        kind: z.enum(MATCH_KINDS),
        name: z.string(),
        path: z.string().describe('Its page.'),
        detail: z.string().nullable().describe('For people; its wording may change.'),
        lastDeployAt: timeSchema.nullable(),
      }),
    )
    .describe('The best few of each kind, best first.'),
  remark: z.string().nullable().describe("Why a link leads to nothing here, such as another repository's."),
});

export type SearchBody = z.input<typeof searchSchema>;

export function searchFeature(needs: SearchNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'search',
        path: '/api/v1/search',
        summary: 'Clusters, modules, commits, runs and settings that match a text',
        parameters: searchQuery,
        body: { name: 'SearchResults', schema: searchSchema },
        answer(params) {
          const { q, at } = readQuery(searchQuery, params);
          const { store, repository } = needs;
          // Where a commit has got to is git's to say. No other text waits for git.
          const patienceMs = readRef(q, store.moment(at), repository) ? EXPORT_PATIENCE_MS : 0;
          return whenAnswered(repository, () => search(needs, store.moment(at), q), patienceMs);
        },
      }),
    ],
  };
}
