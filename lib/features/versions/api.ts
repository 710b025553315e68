import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { log } from '@/lib/adapters/log/log';
import { jsonRoute, jsonText } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import type { PageText } from '@/lib/core/document/page';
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

interface VersionsFeature extends Feature {
  print(flags: { json?: boolean }): Promise<number>;
}

export function versionsFeature(needs: VersionsNeeds, textOf: PageText): VersionsFeature {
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
    async print({ json }) {
      const params = new URLSearchParams();
      const output = json
        ? jsonText(versionsSchema, await versionsAnswer(needs, params, Infinity))
        : await textOf('versions', params);
      for (const warning of needs.warnings.all) log.warn(warning);
      process.stdout.write(`${output}\n`);
      return 0;
    },
  };
}
