import { z } from 'zod';
import { atParam } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import { timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import type { Feature, FleetStore } from '@/lib/core/feature/feature';
import { findInsights } from './find-insights';
import { DEFAULT_WEEKS } from './insights';

const PERIOD_RULE = 'is no period. Use a number of weeks from 1w to 520w';

/** The page needs a word for it, since there no environment means prod. */
export const EVERY_ENVIRONMENT = 'all';

export const environmentOf = (name?: string): string | undefined => (name === EVERY_ENVIRONMENT ? undefined : name);

export const insightsQuery = z.object({
  environment: z.string().optional(),
  period: z
    .string()
    .regex(/^\d+w$/, PERIOD_RULE)
    .default(`${DEFAULT_WEEKS}w`)
    .transform((text) => Number.parseInt(text))
    .refine((weeks) => weeks >= 1 && weeks <= 520, PERIOD_RULE)
    .describe('Whole weeks, the one under way among them, such as `12w`.'),
  at: atParam,
});

const seconds = z.number().nullable().describe('In seconds; null with no samples.');

const spread = z.object({ samples: z.number(), median: seconds, p90: seconds });

const week = { week: timeSchema.describe('Its Monday.') };

const tally = z.object({
  completed: z.number(),
  failed: z.number(),
  unfinished: z.number(),
  failureRate: z.number().nullable().describe('Of the runs that finished, from 0 to 1.'),
});

const waits = spread.extend({ weeks: z.array(spread.extend(week)) });

export const insightsSchema = z.object({
  from: timeSchema,
  to: timeSchema,
  deploys: tally.extend({ weeks: z.array(tally.extend(week)) }),
  recovery: waits.extend({ open: z.number().describe('Failures that no success has followed.') }),
  lag: waits.extend({ unstaged: z.number().describe("Prod deploys of a commit that staging hadn't completed.") }),
  durations: z.array(spread.extend({ module: z.string() })).describe('Slowest first.'),
});

export function insightsAnswer(store: FleetStore, params: URLSearchParams): z.output<typeof insightsSchema> {
  const query = readFilters(store, insightsQuery, params, { everyEnvironment: true });
  return findInsights(store, store.moment(query.at), { ...query, environment: environmentOf(query.environment) });
}

export function insightsFeature(store: FleetStore): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'getInsights',
        path: '/api/v1/insights',
        summary: 'Trends by week',
        parameters: insightsQuery,
        body: { name: 'Insights', schema: insightsSchema },
        answer: (params) => insightsAnswer(store, params),
      }),
    ],
  };
}
