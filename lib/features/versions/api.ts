import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { jsonRoute } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import type { Feature } from '@/lib/core/feature/feature';
import { versionLines, type VersionsNeeds, versionsQuery } from './page';

const versionsSchema = z.object({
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

type VersionsBody = z.output<typeof versionsSchema>;

export function versionsAnswer(
  needs: VersionsNeeds,
  params: URLSearchParams,
  patienceMs: number,
): Promise<VersionsBody> {
  const query = readFilters(needs.store, versionsQuery, params, { clusterByPart: true });
  const ask = (): VersionsBody => {
    const moment = needs.store.moment(query.at);
    return { asOf: moment.asOf, versions: versionLines(needs.versions, moment, query) };
  };
  return whenAnswered(needs.repository, ask, patienceMs);
}

export function versionsFeature(needs: VersionsNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'listVersions',
        path: '/api/v1/versions',
        summary: "Each component's version, as declared and as running",
        parameters: versionsQuery.omit({ baseline: true }),
        body: { name: 'Versions', schema: versionsSchema },
        answer: (params) => versionsAnswer(needs, params, SCRIPT_PATIENCE_MS),
      }),
    ],
  };
}
