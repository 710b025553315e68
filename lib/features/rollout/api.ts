import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { atParam } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import { commitInfoSchema, repositorySchema, timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import type { Feature, FleetNeeds } from '@/lib/core/feature/feature';
import { progressOf } from '@/lib/core/git/repository';
import { findRollouts, undeployedCommits } from './find-rollouts';
import { ROLLOUT_STATES } from './rollout';

const LIMIT_RULE = 'is no limit. Use a whole number from 1 to 50';

export const rolloutQuery = z.object({
  environment: z.string().optional(),
  limit: z.coerce.number(LIMIT_RULE).int(LIMIT_RULE).min(1, LIMIT_RULE).max(50, LIMIT_RULE).default(10),
  at: atParam,
});

export const rolloutSchema = z.object({
  asOf: timeSchema,
  repository: repositorySchema,
  rollouts: z.array(
    z.object({
      commit: z.string(),
      branch: z.string(),
      info: commitInfoSchema.nullable(),
      firstDeployedAt: timeSchema,
      stops: z.array(
        z.object({
          cluster: z.string(),
          state: z.enum(ROLLOUT_STATES),
          detail: z.string().nullable(),
          runId: z.string().nullable(),
          at: timeSchema.nullable(),
        }),
      ),
    }),
  ),
  undeployed: z
    .array(commitInfoSchema)
    .describe("Main's newest commits that change a module, and that no deploy has carried."),
});

type RolloutBody = z.output<typeof rolloutSchema>;

export function rolloutAnswer({ store, repository }: FleetNeeds, params: URLSearchParams): Promise<RolloutBody> {
  const query = readFilters(store, rolloutQuery, params);
  const ask = (): RolloutBody => {
    const moment = store.moment(query.at);
    const rollouts = findRollouts(repository, moment, query).map((one) => ({
      ...one,
      info: repository.describe(one.commit),
    }));
    const undeployed = undeployedCommits(repository, moment);
    return { asOf: moment.asOf, repository: progressOf(repository), rollouts, undeployed };
  };
  return whenAnswered(repository, ask, SCRIPT_PATIENCE_MS);
}

export function rolloutFeature(needs: FleetNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'getRollout',
        path: '/api/v1/rollout',
        summary: "The newest commits' way across the clusters",
        parameters: rolloutQuery,
        body: { name: 'Rollouts', schema: rolloutSchema },
        answer: (params) => rolloutAnswer(needs, params),
      }),
    ],
  };
}
