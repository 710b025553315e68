import { z } from 'zod';
import { LOST_REASONS } from '@/lib/core/audit-log/deploy-job';
import { RUN_STATUSES } from '@/lib/core/audit-log/run';
import { EXCEPTION_KINDS } from '@/lib/core/exceptions/exception-kinds';
import { CELL_STATES } from '@/lib/core/fleet/fleet';
import { isoTime } from '@/lib/core/time/time';
import { HEALTHS } from '@/lib/core/workloads/module-health';

// The public bodies. They only ever grow: add fields, and never rename or remove one.

export const timeSchema = z.codec(z.iso.datetime().describe('UTC, to the second.'), z.number(), {
  decode: (text) => Date.parse(text) / 1000,
  encode: isoTime,
});

export const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export const attemptSchema = z.object({
  runId: z.string(),
  module: z.string(),
  status: z.enum(RUN_STATUSES).exclude(['unrecorded']),
  commit: z.string().describe('As recorded.'),
  branch: z.string(),
  user: z.string(),
  source: z.enum(['audit-log', 'ci']).describe("CI fills in what the cluster's own log lacks."),
  startedAt: timeSchema,
  finishedAt: timeSchema.nullable(),
  durationSeconds: z.number().nullable(),
});

const conclusion = z.string().nullable().describe("GitHub's word; null while it runs.");

const timedOut = z.boolean().optional().describe('True if it ran until its time limit.');

const lost = z
  .object({ why: z.enum(LOST_REASONS) })
  .optional()
  .describe('Set where GitHub gave it no end, and it no longer counts as under way.');

const failedTests = z.array(z.string()).optional().describe('Up to 20 ids, once the log of a failed check was read.');

const checkSchema = z.object({ name: z.string(), conclusion, url: z.string(), timedOut, lost, failedTests });

const jobSchema = z.object({
  url: z.string().describe("The deploy job's page."),
  actor: z.string().describe('Who began this attempt.'),
  approvedBy: z.array(z.string()),
  preflightSkipped: z.boolean(),
  conclusion,
  timedOut,
  lost,
  checks: z.array(checkSchema).describe('Each try, oldest first.'),
  error: z.object({ kind: z.string(), lines: z.array(z.string()) }).nullable(),
});

export const runSchema = z.object({
  id: z.string(),
  cluster: z.string(),
  kind: z.enum(['deploy', 'base', 'module']),
  status: z.enum(RUN_STATUSES),
  inferred: z.boolean().describe('A full deploy of which neither start nor finish was recorded.'),
  commit: z.string(),
  branch: z.string(),
  user: z.string(),
  startedAt: timeSchema,
  finishedAt: timeSchema.nullable(),
  attempts: z.array(attemptSchema),
  ci: jobSchema.nullable().describe('Null with no job, and where GitHub was not read.'),
  exceptions: z.array(z.enum(EXCEPTION_KINDS)).describe('How a prod deploy is known to have left the usual path.'),
});

export const acknowledgementSchema = z.object({
  by: z.string(),
  signedIn: z.boolean().describe('The name comes from a login. Otherwise it is what they typed.'),
  note: z.string(),
  at: timeSchema,
});

export const gapSchema = z.object({
  cluster: z.string(),
  kind: z.enum(['dropped', 'unwatched']),
  step: z.string().nullable().describe('Null when it concerns the whole cluster.'),
  from: timeSchema.nullable().describe('Null: for as far back as the cluster goes.'),
  to: timeSchema,
});

export const driftSchema = z
  .enum(['baseline', 'same', 'different', 'equivalent', 'behind', 'ahead', 'diverged', 'unknown'])
  .nullable();

export const cellSchema = z.object({
  cluster: z.string(),
  module: z.string(),
  state: z.enum(CELL_STATES),
  good: attemptSchema.nullable().describe('The last good version.'),
  latest: attemptSchema.nullable(),
  flags: z.array(z.enum(['rollback', 'off-main', 'unknown-commit'])),
  drift: driftSchema,
  main: z
    .object({
      drift: driftSchema.unwrap().describe('`different` until git has answered.'),
      commits: z.number().describe("Main's commits that change the module's inputs, and that it lacks."),
      ahead: z.number().describe('The other way round.'),
      unmerged: z.boolean().describe('Deployed from the merge queue, at a commit that main lacks.'),
    })
    .nullable()
    .describe("The last good version against main's tip, for this cluster. Null without either, or when removed."),
  health: z.enum(HEALTHS).describe("Of what runs. `unknown` where the cluster's workloads aren't read, or don't tell."),
});

export const repositorySchema = z.object({
  state: z.enum(['none', 'ready', 'broken', 'opening']),
  note: z.string().nullable().describe('Why there is no repository or what it lacks, and the fix.'),
  pending: z.boolean().describe("Git hadn't answered everything yet: ask again."),
});

export const commitInfoSchema = z.object({
  sha: z.string(),
  subject: z.string(),
  author: z.string(),
  committedAt: timeSchema,
  pullRequest: z.number().nullable(),
  risk: z.string().nullable().describe('What its message says after `**Risk:**`.'),
  links: z.object({ commit: z.string(), checks: z.string(), pullRequest: z.string().nullable() }).nullable(),
});

export const stepSchema = z.object({
  purpose: z.string(),
  line: z.string().nullable().describe('It changes a cluster. Null where a person must look or wait.'),
  href: z.string().optional().describe('Where to look.'),
  instead: z.literal(true).optional().describe('It begins another way, in place of the way before it.'),
});
