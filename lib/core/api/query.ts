import { z } from 'zod';
import { type Run, RUN_STATUSES } from '@/lib/core/audit-log/run';
import type { RunPosition } from '@/lib/core/audit-log/run-filter';
import { parseRunId } from '@/lib/core/audit-log/run-id';
import { badRequest, notFound } from '@/lib/core/errors/errors';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { MAIN, resolveRef } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { noSuchName } from '@/lib/core/text/alike';
import { DAY, formatUtc } from '@/lib/core/time/time';
import { readWrittenTime } from '@/lib/core/time/written-time';

const writtenTime = z.string().transform((text, context) => {
  const time = readWrittenTime(text, null);
  if ('at' in time) return time;
  context.addIssue(time.problem);
  return z.NEVER;
});

export const timeParam = writtenTime.transform(({ at }) => at);

/** The one meaning of `from` and `to`, on every page, route and export that takes a range of time. */
export const rangeQuery = z.object({
  from: timeParam.optional().describe('Where the range begins. It holds the runs that were under way in it.'),
  to: writtenTime
    .transform(({ at, kind }) => (kind === 'day' ? at + DAY - 1 : at))
    .optional()
    .describe('Where the range ends. A day with no time counts whole.'),
  range: z
    .enum(['active', 'began'], 'is neither active nor began')
    .optional()
    .describe('`began` leaves out the runs that began before `from`. The default is `active`.'),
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

/** Anything else would match no run, which reads as "never deployed". */
export const isCommitFilter = (text: string): boolean => /^([0-9a-f]+|unknown)$/i.test(text);

export const runFilterQuery = z.object({
  cluster: z.string().optional(),
  environment: z.string().optional(),
  module: z.string().optional().describe('Runs that hold an attempt at this module.'),
  user: z.string().optional(),
  branch: z.string().optional(),
  commit: z
    .string()
    .refine(isCommitFilter, "is no hash. Give a commit's hash, of any length")
    .optional()
    .describe('A hash of any length.'),
  status: z.enum(RUN_STATUSES, `is no status. Use one of ${RUN_STATUSES.join(', ')}`).optional(),
  ...rangeQuery.shape,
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

/** Refuses a range that runs backwards, since its empty answer would read as good news. */
function inOrder<Query>(query: Query): Query {
  const { from, to } = query as { from?: unknown; to?: unknown };
  if (typeof from !== 'number' || typeof to !== 'number' || from <= to) return query;
  throw badRequest(`The range begins at ${formatUtc(from)}, after its end at ${formatUtc(to)}. Swap them.`);
}

/** Reads a query string. An empty value is no value, as forms send them. */
export function readQuery<Schema extends z.ZodType>(schema: Schema, params: URLSearchParams): z.output<Schema> {
  const given = [...params].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
  const result = schema.safeParse(Object.fromEntries(given));
  if (result.success) return inOrder(result.data);
  const [issue] = result.error.issues;
  const name = String(issue?.path[0] ?? 'query');
  const value = params.get(name);
  throw badRequest(value ? `${name}=${value.slice(0, 80)} ${issue?.message}.` : `The parameter ${name} is missing.`);
}

export function requireCluster(moment: FleetMoment, name: string): KnownCluster {
  const known = moment.cluster(name);
  if (known) return known;
  const ids = moment.known.map(({ memory }) => memory.spec.id);
  const { heading, why } = noSuchName('cluster', name, ids);
  throw notFound(`${heading} ${why}`);
}

/** A cluster's id, or `main` where no cluster has that name. */
export function requireBaseline(moment: FleetMoment, repository: Repository, name: string): string {
  if (name !== MAIN || moment.cluster(name)) return requireCluster(moment, name).memory.spec.id;
  const tip = resolveRef(repository, { kind: 'main' }, moment.past ? moment.asOf : null);
  if (tip.state === 'unknown') throw notFound(tip.why);
  return MAIN;
}

export function requireRun(moment: FleetMoment, id: string): Run {
  const run = moment.run(id);
  if (run) return run;
  const parts = parseRunId(id);
  if (/\/actions\/runs\/\d/.test(id))
    throw notFound("No deploy is known for that link. It takes --github, and a deploy's own job or workflow run.");
  if (!parts) throw notFound(`${id.slice(0, 200)} is not the id of a run. The link may have been cut short.`);
  const { cluster, what, startedAt } = parts;
  const sought = `There is no record of a run of ${what} on ${cluster} at ${formatUtc(startedAt)}`;
  if (!moment.cluster(cluster)) throw notFound(`${sought}: this dashboard doesn't know that cluster.`);
  if (moment.past) throw notFound(`${sought}, as of ${formatUtc(moment.asOf)}. Try the link without at=.`);
  throw notFound(`${sought}. It may be older than this dashboard's archive, retracted, or not read yet.`);
}
