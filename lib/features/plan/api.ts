import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { jsonRoute } from '@/lib/core/api/route';
import { commitInfoSchema, repositorySchema, stepSchema, timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import { notFound } from '@/lib/core/errors/errors';
import type { Feature } from '@/lib/core/feature/feature';
import { progressOf } from '@/lib/core/git/repository';
import { MODULE_CHANGES } from '@/lib/core/plan/changes';
import { OBSTACLE_KINDS } from '@/lib/core/plan/obstacles';
import type { Seconds } from '@/lib/core/time/time';
import { type AnsweredPlan, answeredPlan, type PlanNeeds, planQuery, promotionQuery } from './answer';
import { STAGING_STATES } from './staging-record';

const names = z.array(z.string());

const stagingSchema = z.object({
  state: z.enum(STAGING_STATES).describe("The worst of its modules'. `earlier`: it ran there, and no longer does."),
  modules: names.describe('Those in that state.'),
  unstaged: names.describe("Those that no staging cluster has, unless one of staging's modules shares their change."),
  soak: z
    .object({ cluster: z.string(), runId: z.string(), since: timeSchema, orEarlier: z.boolean(), seconds: z.number() })
    .nullable()
    .describe('While `running`: for the module that got it last, the cluster that got it first.'),
});

const commits = z.array(z.object({ sha: z.string(), subject: z.string() }));

const moduleSchema = z.object({
  module: z.string(),
  change: z.enum(MODULE_CHANGES).describe("`new`: no good deploy is on record. `dropped`: the commit doesn't list it."),
  from: z.string().nullable().describe('The version that it has now.'),
  ships: commits.describe('Newest first.'),
  undoes: commits,
  versions: z.array(z.object({ label: z.string(), from: z.string(), to: z.string() })),
  why: z.string().nullable().describe('Why the change is unknown.'),
});

const shared = {
  asOf: timeSchema,
  summary: z.string(),
  repository: repositorySchema,
  commits: z
    .array(
      commitInfoSchema.extend({
        modules: names,
        clusters: names,
        reverted: z.boolean().describe('A later commit undoes it.'),
        staging: stagingSchema,
      }),
    )
    .describe('Those that would ship, newest first.'),
  notes: z
    .array(z.object({ sha: z.string(), heading: z.string(), text: z.string() }))
    .describe("What the commits' authors said, in their own words."),
  obstacles: z
    .array(
      z.object({
        kind: z.enum(OBSTACLE_KINDS),
        cluster: z.string(),
        message: z.string(),
        at: timeSchema.nullable(),
        href: z.string().describe("A path of the dashboard's, or a page on GitHub."),
      }),
    )
    .describe('Worst first.'),
  steps: z.array(stepSchema).describe('In order. The past has none.'),
  notChecked: names,
};

export const planSchema = z.object({
  ...shared,
  commit: commitInfoSchema.nullable().describe('What would be deployed. Null for an undo, and without a repository.'),
  clusters: z
    .array(
      z.object({
        cluster: z.string(),
        modules: z.array(moduleSchema).describe('Without those that would stay the same.'),
      }),
    )
    .describe('In the order of the rollout.'),
  landing: z
    .array(z.object({ cluster: z.string(), modules: names, isNew: z.boolean().describe('It adds the cluster.') }))
    .nullable()
    .describe("For a commit that isn't merged: what its own changes would touch, in the whole fleet."),
});

export const promotionSchema = z.object({
  ...shared,
  main: commitInfoSchema.nullable().describe("Main's tip in the clone."),
  clusters: z
    .array(
      z.object({
        cluster: z.string(),
        modules: z
          .array(moduleSchema.extend({ commits: names.describe('The whole hashes of `ships`.') }))
          .nullable()
          .describe('Without those that would stay the same. Null without `main`.'),
      }),
    )
    .describe('In the order of the rollout.'),
});

type PlanBody = z.output<typeof planSchema>;

function bodyOf({ repository }: PlanNeeds, asOf: Seconds, answered: AnsweredPlan): PlanBody {
  const { plan, heading, commit, commits: staged, landing, notChecked, missing } = answered;
  if (missing) throw notFound(missing);
  return {
    asOf,
    summary: heading,
    repository: progressOf(repository),
    commit,
    commits: staged.map(({ info, ...rest }) => ({ ...info, ...rest })),
    clusters: plan.clusters.map(({ state, modules }) => ({ cluster: state.id, modules })),
    landing,
    notes: plan.notes.map(({ commit: { sha }, heading: title, text }) => ({ sha, heading: title, text })),
    obstacles: plan.obstacles,
    steps: plan.steps,
    notChecked,
  };
}

export function planAnswer(
  needs: PlanNeeds,
  params: URLSearchParams,
  patienceMs = SCRIPT_PATIENCE_MS,
  schema: typeof planQuery | typeof promotionQuery = planQuery,
): Promise<PlanBody> {
  const query = readFilters(needs.store, schema, params);
  const ask = (): PlanBody => {
    const moment = needs.store.moment(query.at);
    return bodyOf(needs, moment.asOf, answeredPlan(needs, moment, query));
  };
  return whenAnswered(needs.repository, ask, patienceMs);
}

export async function promotionAnswer(
  needs: PlanNeeds,
  params: URLSearchParams,
  patienceMs = SCRIPT_PATIENCE_MS,
): Promise<z.output<typeof promotionSchema>> {
  const { commit: main, clusters, ...body } = await planAnswer(needs, params, patienceMs, promotionQuery);
  const withHashes = clusters.map(({ cluster, modules }) => ({
    cluster,
    modules: main && modules.map((one) => ({ ...one, commits: one.ships.map(({ sha }) => sha) })),
  }));
  return { ...body, main, clusters: withHashes };
}

export function planFeature(needs: PlanNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'getPromotion',
        path: '/api/v1/promotion',
        summary: 'What a deploy of main to prod would ship, what stands in its way, and its steps',
        parameters: promotionQuery,
        body: { name: 'Promotion', schema: promotionSchema },
        answer: (params) => promotionAnswer(needs, params),
      }),
      jsonRoute({
        id: 'getPlan',
        path: '/api/v1/plan',
        summary: 'What a deploy of any commit, or the undoing of a run, would do, and its steps',
        parameters: planQuery,
        body: { name: 'Plan', schema: planSchema },
        answer: (params) => planAnswer(needs, params),
      }),
    ],
  };
}
