import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { atParam, readQuery, requireRun } from '@/lib/core/api/query';
import { jsonRoute, type Route } from '@/lib/core/api/route';
import { runSchema } from '@/lib/core/api/schemas';
import { exceptionsOf } from '@/lib/core/exceptions/exceptions';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { shippedBody, shippedSchema } from '@/lib/core/shipped/body';
import { shippedBy } from '@/lib/core/shipped/shipment';

export const runQuery = z.object({ id: z.string().describe('Any id that was ever shown for the run.'), at: atParam });

const runDetailSchema = runSchema.extend(shippedSchema.shape);

type RunBody = z.output<typeof runDetailSchema>;

export function runAnswer({ store, repository }: FleetNeeds, params: URLSearchParams): Promise<RunBody> {
  const { at } = readQuery(runQuery, params);
  const ask = (): RunBody => {
    const moment = store.moment(at);
    const run = requireRun(moment, params.get('id') ?? '');
    return {
      ...run,
      exceptions: exceptionsOf(run, moment, repository),
      ...shippedBody(shippedBy(run, moment, repository), repository),
    };
  };
  return whenAnswered(repository, ask, SCRIPT_PATIENCE_MS);
}

export function runRoute(needs: FleetNeeds): Route {
  return jsonRoute({
    id: 'getRun',
    path: '/api/v1/runs/{id}',
    summary: 'One run',
    parameters: runQuery,
    body: { name: 'Run', schema: runDetailSchema },
    answer: (params) => runAnswer(needs, params),
  });
}
