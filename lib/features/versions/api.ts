import { z } from 'zod';
import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import { versionsIn, type VersionsNeeds, versionsQuery } from './view';

export const versionsSchema = z.object({
  asOf: timeSchema,
  versions: z.array(
    z.object({
      cluster: z.string(),
      module: z.string(),
      component: z.string(),
      declared: z.string().nullable().describe("At the module's last good commit; null when it can't be read."),
      running: z.string().nullable().describe("Null when it wasn't read. Several are set apart by commas."),
      why: z.string().nullable().describe('Why `declared` is null.'),
    }),
  ),
});

export type VersionsBody = z.output<typeof versionsSchema>;

export function versionsAnswer(
  needs: VersionsNeeds,
  params: URLSearchParams,
  patienceMs: number,
): Promise<VersionsBody> {
  const query = readFilters(needs.store, versionsQuery, params, { clusterByPart: true });
  const ask = (): VersionsBody => {
    const moment = needs.store.moment(query.at);
    const rows = versionsIn(needs.versions, moment, query).flatMap(({ rows }) => rows);
    return {
      asOf: moment.asOf,
      versions: rows.map(({ cluster, module, component, declared, running, why, pending }) => ({
        ...{ cluster, module, component, declared },
        running: running.join(', ') || null,
        why: pending ? 'The repository is still being read.' : why,
      })),
    };
  };
  return whenAnswered(needs.repository, ask, patienceMs);
}
