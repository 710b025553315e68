import { z } from 'zod';
import { type Run, RUN_STATUSES } from '@/lib/core/audit-log/run';
import type { RunPosition } from '@/lib/core/audit-log/run-filter';
import { parseRunId } from '@/lib/core/audit-log/run-id';
import { badRequest, notFound } from '@/lib/core/errors/request-error';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { MAIN, resolveRef } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { didYouMean } from '@/lib/core/text/alike';
import { listed } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import { readWrittenTime } from '@/lib/core/time/written-time';

export const timeParam = z.string().transform((text, context) => {
  const time = readWrittenTime(text, null);
  if ('at' in time) return time.at;
  context.addIssue(time.problem);
  return z.NEVER;
});

const cursorParam = z.string().transform((text, context): RunPosition => {
  const [, time, id] = /^(-?\d+) (.+)$/.exec(Buffer.from(text, 'base64url').toString()) ?? [];
  if (id === undefined) context.addIssue('is no cursor of ours. Pass the `next` of an earlier answer');
  return { startedAt: Number(time), id: id ?? '' };
});

export function cursorOf(position: RunPosition | null): string | null {
  return position && Buffer.from(`${position.startedAt} ${position.id}`).toString('base64url');
}

export const atParam = timeParam.optional().describe('Answer as things stood at this time.');

export const switchParam = z
  .string()
  .optional()
  .transform((text) => text !== undefined && !['0', 'false'].includes(text));

export const fleetQuery = z.object({
  at: atParam,
  baseline: z.string().optional().describe('The cluster to measure drift against first, or `main`.'),
});

export const runFilterQuery = z.object({
  cluster: z.string().optional(),
  environment: z.string().optional(),
  module: z.string().optional().describe('Runs that hold an attempt at this module.'),
  user: z.string().optional(),
  branch: z.string().optional(),
  commit: z.string().optional().describe('A hash of any length.'),
  status: z.enum(RUN_STATUSES, `is no status. Use one of ${RUN_STATUSES.join(', ')}`).optional(),
  from: timeParam.optional().describe('Runs that began at or after this time.'),
  to: timeParam.optional().describe('Runs that began at or before this time.'),
  at: atParam,
});

export const MAX_RUNS = 1000;
const LIMIT_RULE = `is no limit. Use a whole number from 1 to ${MAX_RUNS}`;

export const runsQuery = runFilterQuery.extend({
  limit: z.coerce
    .number(LIMIT_RULE)
    .int(LIMIT_RULE)
    .min(1, LIMIT_RULE)
    .default(100)
    .transform((limit) => Math.min(limit, MAX_RUNS))
    .describe(`At most ${MAX_RUNS} are given.`),
  cursor: cursorParam.optional().describe('The `next` of the page before.'),
});

/** Reads a query string. An empty value is no value, as forms send them. */
export function readQuery<Schema extends z.ZodType>(schema: Schema, params: URLSearchParams): z.output<Schema> {
  const given = [...params].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const name = String(issue?.path[0] ?? 'query');
  const value = params.get(name);
  throw badRequest(value ? `${name}=${value.slice(0, 80)} ${issue?.message}.` : `The parameter ${name} is missing.`);
}

export function requireCluster(moment: FleetMoment, name: string): KnownCluster {
  const known = moment.cluster(name);
  if (known) return known;
  const ids = moment.known.map(({ memory }) => memory.spec.id);
  throw notFound(
    `There is no cluster named ${name}. The clusters are ${listed(ids, 12) || 'none so far'}.${didYouMean(name, ids)}`,
  );
}

/** A cluster's id, or `main` where no cluster has that name. */
export function requireBaseline(moment: FleetMoment, repository: Repository, name: string): string {
  if (name !== MAIN || moment.cluster(name)) return requireCluster(moment, name).memory.spec.id;
  const tip = resolveRef(repository, { kind: 'main' }, moment.past ? moment.asOf : null);
  if (tip.state === 'unknown') throw notFound(tip.why);
  return MAIN;
}

export function environmentsOf(moment: FleetMoment, wanted: string | undefined): string[] {
  const environments = [...new Set(moment.known.map(({ memory }) => memory.spec.environment))];
  if (wanted === undefined || environments.includes(wanted)) return environments;
  throw notFound(`There is no environment named ${wanted}. There are: ${listed(environments) || 'none so far'}.`);
}

export function requireRun(moment: FleetMoment, id: string): Run {
  const run = moment.run(id);
  if (run) return run;
  const parts = parseRunId(id);
  if (!parts) throw notFound(`${id.slice(0, 200)} is not the id of a run. The link may have been cut short.`);
  const { cluster, what, startedAt } = parts;
  const sought = `There is no record of a run of ${what} on ${cluster} at ${formatUtc(startedAt)}`;
  if (!moment.cluster(cluster)) throw notFound(`${sought}: this dashboard doesn't know that cluster.`);
  if (moment.past) throw notFound(`${sought}, as of ${formatUtc(moment.asOf)}. Try the link without at=.`);
  throw notFound(`${sought}. It may be older than this dashboard's archive, retracted, or not read yet.`);
}
