import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { MAX_RUNS } from '@/lib/core/api/query';
import { jsonRoute, type Route } from '@/lib/core/api/route';
import { attemptSchema, cellSchema, gapSchema, runSchema, timeSchema } from '@/lib/core/api/schemas';
import { goodBefore } from '@/lib/core/audit-log/progress';
import { readFilters } from '@/lib/core/display/known-names';
import { exceptionsOf } from '@/lib/core/exceptions/exceptions';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { stepBetween } from '@/lib/core/shipped/shipment';
import { cellsChangedIn, changesQuery, periodEnd, periodOf, runsIn, unrecordedChanges } from './period';

const side = cellSchema.nullable().describe('Null: no record at that moment.');
const before = attemptSchema.nullable().describe('The last good version before it.');
const change = z
  .enum(['changed', 'redeployed', 'first', 'unknown'])
  .describe("How the module's inputs stand to `before`.");
const redeployed = z.boolean().describe('Another commit, and the very same module.');

const changesSchema = z.object({
  from: timeSchema,
  to: timeSchema,
  runs: z
    .array(runSchema.extend({ attempts: z.array(attemptSchema.extend({ before, change })) }))
    .describe(`Those that were active between the two, as they stood at \`to\`: the newest ${MAX_RUNS}.`),
  runCount: z.number().describe('How many there are in all.'),
  cells: z
    .array(z.object({ cluster: z.string(), module: z.string(), before: side, after: side, redeployed }))
    .describe('Those whose state or version differs between the two.'),
  unrecorded: z
    .array(
      z.object({
        cluster: z.string(),
        kind: z.string(),
        module: z.string().nullable(),
        message: z.string(),
        from: timeSchema,
        to: timeSchema.nullable(),
      }),
    )
    .describe(
      "Findings of the clusters' live state, and the drain workflows' deeds, that began or ended between the two.",
    ),
  gaps: z.array(gapSchema).describe('Where something may have changed unseen.'),
});

type ChangesBody = z.output<typeof changesSchema>;

function changesBody({ store, repository }: FleetNeeds, params: URLSearchParams): ChangesBody {
  const query = readFilters(store, changesQuery, params);
  const moment = store.moment(periodEnd(query));
  const period = periodOf(query, moment);
  const all = runsIn(period);
  const runs = all.slice(0, MAX_RUNS).map((run) => {
    const history = moment.history(run.cluster);
    const attempts = run.attempts.map((attempt) => {
      const before = history && goodBefore(history, attempt);
      return { ...attempt, before, change: stepBetween(run.cluster, before, attempt, moment, repository).change };
    });
    return { ...run, attempts, exceptions: exceptionsOf(run, moment, repository) };
  });
  const { from, to, gaps } = period;
  const cells = cellsChangedIn(period, store.moment(from), repository);
  return { from, to, runs, runCount: all.length, cells, unrecorded: unrecordedChanges(period), gaps };
}

export function changesAnswer(needs: FleetNeeds, params: URLSearchParams): Promise<ChangesBody> {
  return whenAnswered(needs.repository, () => changesBody(needs, params), SCRIPT_PATIENCE_MS);
}

export function changesRoute(needs: FleetNeeds): Route {
  const route = jsonRoute({
    id: 'getChanges',
    path: '/api/v1/changes',
    summary: 'What changed before a moment, or between two',
    parameters: changesQuery,
    body: { name: 'Changes', schema: changesSchema },
    answer: (params) => changesAnswer(needs, params),
  });
  // It is the largest answer, and in an incident many ask for the same.
  return { ...route, keptUntilChange: true };
}
