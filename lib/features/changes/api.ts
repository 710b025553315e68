import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { MAX_RUNS } from '@/lib/core/api/query';
import { attemptSchema, cellSchema, gapSchema, runSchema, timeSchema } from '@/lib/core/api/schemas';
import { goodBefore } from '@/lib/core/audit-log/progress';
import { exceptionsOf } from '@/lib/core/audit/exceptions';
import type { FleetNeeds } from '@/lib/core/feature/fleet-store';
import { stepBetween } from '@/lib/core/shipped/shipment';
import { cellsChangedOn, readPeriod, runsIn } from './period';
import { unrecordedChanges } from './unrecorded';

const side = cellSchema.nullable().describe('Null: no record at that moment.');
const before = attemptSchema.nullable().describe('The last good version before it.');
const change = z
  .enum(['changed', 'redeployed', 'first', 'unknown'])
  .describe("How the module's inputs stand to `before`.");
const redeployed = z.boolean().describe('Another commit, and the very same module.');

export const changesSchema = z.object({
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
  const period = readPeriod(store, params);
  const [start, moment] = [store.moment(period.from), store.moment(period.at)];
  const all = runsIn(store, period);
  const runs = all.slice(0, MAX_RUNS).map((run) => {
    const history = moment.history(run.cluster);
    const attempts = run.attempts.map((attempt) => {
      const before = history && goodBefore(history, attempt);
      return { ...attempt, before, change: stepBetween(run.cluster, before, attempt, moment, repository).change };
    });
    return { ...run, attempts, exceptions: exceptionsOf(run, moment, repository) };
  });
  const cells = period.clusters.flatMap((id) => cellsChangedOn(id, start, moment, repository));
  return {
    ...period,
    runs,
    runCount: all.length,
    cells,
    unrecorded: unrecordedChanges(store, period),
  };
}

export function changesAnswer(needs: FleetNeeds, params: URLSearchParams): Promise<ChangesBody> {
  return whenAnswered(needs.repository, () => changesBody(needs, params), SCRIPT_PATIENCE_MS);
}
