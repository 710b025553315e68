import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { cursorOf } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import { gapSchema, runSchema } from '@/lib/core/api/schemas';
import { gapsWithin } from '@/lib/core/audit-log/gaps';
import { readFilters } from '@/lib/core/display/known-names';
import { exceptionsOf } from '@/lib/core/exceptions/exceptions';
import type { Feature, FleetNeeds } from '@/lib/core/feature/feature';
import { timelineQuery } from './query';
import { selectRuns } from './select-runs';

export const runsSchema = z.object({
  runs: z.array(runSchema).describe('Newest first.'),
  next: z.string().nullable().describe('The cursor of the next page.'),
  gaps: z.array(gapSchema).describe('Where history is incomplete, within the time that this page covers.'),
  notChecked: z.array(z.string()).describe("With `exception`: what couldn't be checked, within that time."),
});

type RunsBody = z.output<typeof runsSchema>;

export function runsAnswer({ store, repository }: FleetNeeds, params: URLSearchParams): Promise<RunsBody> {
  const query = readFilters(store, timelineQuery, params);
  const ask = (): RunsBody => {
    const moment = store.moment(query.at);
    const { runs, next, audit } = selectRuns(moment, repository, query);
    const window = {
      module: query.module,
      from: next?.startedAt ?? query.from,
      to: query.cursor?.startedAt ?? query.to,
    };
    return {
      runs: runs.map((run) => ({ ...run, exceptions: exceptionsOf(run, moment, repository) })),
      next: cursorOf(next),
      gaps: gapsWithin(moment.gaps(query), window),
      notChecked: audit?.notChecked ?? [],
    };
  };
  return whenAnswered(repository, ask, SCRIPT_PATIENCE_MS);
}

export function timelineFeature(needs: FleetNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'listRuns',
        path: '/api/v1/runs',
        summary: 'Runs, newest first',
        parameters: timelineQuery,
        body: { name: 'Runs', schema: runsSchema },
        answer: (params) => runsAnswer(needs, params),
      }),
    ],
  };
}
