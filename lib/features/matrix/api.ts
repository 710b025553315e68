import { z } from 'zod';
import { requireBaseline } from '@/lib/core/api/query';
import { acknowledgementSchema, cellSchema, commitInfoSchema, stepSchema, timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import type { Cell, Fleet } from '@/lib/core/fleet/fleet';
import { gridOf, narrowed } from './grid';
import { type MatrixNeeds, matrixQuery } from './view';

export const narrowedFleetQuery = matrixQuery.omit({ removed: true, page: true });

const step = z.string().describe('A module, `base`, or `deploy` when no inner step is to blame or under way.');

const acknowledged = acknowledgementSchema.optional();

export const fleetSchema = z.object({
  asOf: timeSchema,
  main: commitInfoSchema.nullable().describe("Main's tip in the clone, which is never fetched. Null without one."),
  clusters: z
    .array(
      z.object({
        id: z.string(),
        environment: z.string(),
        access: z.enum(['live', 'dump', 'demo', 'connecting', 'unreachable', 'unauthorized', 'no-access']),
        reason: z.string().nullable().describe("Cause and fix, when it can't be read."),
        observedAt: timeSchema.nullable().describe('When its data was last known to be current.'),
        importedAt: timeSchema.nullable().describe('Set while its newest data is a dump that someone pasted.'),
        fromCi: z
          .enum(['all', 'since'])
          .nullable()
          .describe("CI tells of all its deploys, or of those since it was last read. Deploys by hand can't be seen."),
      }),
    )
    .describe('In column order.'),
  cells: z.array(cellSchema),
  failures: z
    .array(
      z.object({
        runId: z.string(),
        cluster: z.string(),
        step,
        commit: z.string(),
        at: timeSchema,
        notReached: z.array(z.string()),
        acknowledged,
      }),
    )
    .describe('Open ones.'),
  inFlight: z.array(
    z.object({
      runId: z.string(),
      cluster: z.string(),
      step,
      state: z.enum(['running', 'stale']),
      startedAt: timeSchema,
      acknowledged,
    }),
  ),
  waiting: z
    .array(
      z.object({
        cluster: z.string(),
        check: z.string().nullable().describe('The test job that waits; null for the deploy itself.'),
        commit: z.string(),
        reason: z.enum(['approval', 'queue']),
        since: timeSchema,
        url: z.string(),
      }),
    )
    .describe('CI jobs that have yet to begin.'),
  findings: z.array(
    z.object({
      kind: z.string(),
      cluster: z.string(),
      message: z.string(),
      urgent: z.boolean().describe('It stands above the matrix.'),
      modules: z.array(z.string()),
      at: timeSchema.nullable().describe('When it began, or the newest record behind it.'),
      recipes: z.array(z.string()).optional().describe('The commands of `steps`; they change the cluster.'),
      steps: z.array(stepSchema).optional().describe('The plan that puts it right, where one is safe.'),
      acknowledged,
    }),
  ),
  warnings: z.array(z.string()).describe('Troubles of the dashboard itself.'),
});

function fleetBody(
  { asOf, main, clusters }: Fleet,
  shows: (cell: Cell) => boolean,
  warnings: string[],
): z.output<typeof fleetSchema> {
  return {
    asOf,
    main,
    clusters,
    // For 20,000, many times quicker than flatMap.
    cells: new Array<Cell>().concat(...clusters.map(({ cells }) => cells)).filter(shows),
    failures: clusters.flatMap(({ id, failures }) =>
      failures.map((one) => ({ ...one, runId: one.run.id, cluster: id })),
    ),
    inFlight: clusters.flatMap(({ id, inFlight }) =>
      inFlight.map(({ run, ...rest }) => ({ ...rest, runId: run.id, cluster: id, startedAt: run.startedAt })),
    ),
    waiting: clusters.flatMap(({ id, waiting }) => waiting.map((job) => ({ ...job, cluster: id }))),
    findings: clusters.flatMap(({ findings }) => findings),
    warnings,
  };
}

export function fleetAnswer(
  { store, repository, warnings }: MatrixNeeds,
  params: URLSearchParams,
): z.output<typeof fleetSchema> {
  const query = readFilters(store, narrowedFleetQuery, params, { clusterByPart: true });
  const { at, baseline, module, differences } = query;
  const moment = store.moment(at);
  if (baseline) requireBaseline(moment, repository, baseline);
  const fleet = narrowed(moment.fleet(baseline), query);
  const rows = module || differences ? gridOf(fleet.clusters, { module, differences, removed: true }).rows : null;
  return fleetBody(fleet, (cell) => rows?.some((row) => row.module === cell.module) ?? true, warnings.all);
}
