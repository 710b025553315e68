import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { atParam } from '@/lib/core/api/query';
import { jsonRoute } from '@/lib/core/api/route';
import { commitInfoSchema, driftSchema, repositorySchema, timeSchema } from '@/lib/core/api/schemas';
import { readFilters } from '@/lib/core/display/known-names';
import { notFound } from '@/lib/core/errors/errors';
import type { Feature } from '@/lib/core/feature/feature';
import { progressOf, type Repository } from '@/lib/core/git/repository';
import { compareClusters, type CompareNeeds, type Comparison } from './compare-clusters';
import { requireFound } from './party';

export const compareQuery = z.object({
  from: z.string().describe("What is measured: a cluster, `main`, a hash or a pull request's number."),
  to: z.string().describe('The baseline, likewise.'),
  module: z.string().optional(),
  at: atParam,
});

export const compareSchema = z.object({
  from: z.string(),
  to: z.string(),
  summary: z.string(),
  repository: repositorySchema,
  modules: z.array(
    z.object({
      module: z.string(),
      drift: driftSchema.describe("FROM's, with TO as the baseline. Null unless both have a good version."),
      why: z.string().nullable().describe('Why the drift is unknown or null.'),
      fromCommit: z.string().nullable(),
      toCommit: z.string().nullable(),
      commits: z.array(commitInfoSchema).describe("TO has them, FROM lacks them, and they change the module's inputs."),
      extraCommits: z.array(commitInfoSchema).describe('The other way round.'),
      waitingSince: timeSchema.nullable().describe('When the oldest of `commits` was committed.'),
      files: z.array(z.string()),
      keys: z
        .array(z.object({ key: z.string(), before: z.string().nullable(), after: z.string().nullable() }))
        .describe("As they resolve for FROM, at its commit and at TO's. Values are JSON."),
      tooling: z.array(z.string()).describe('Changed scripts that every deploy uses; no drift.'),
      command: z.string().nullable().describe('The `git log` that checks it.'),
    }),
  ),
});

type CompareBody = z.output<typeof compareSchema>;

function compareBody(repository: Repository, { from, to, headline, modules }: Comparison): CompareBody {
  requireFound(from, to);
  return {
    from: from.id,
    to: to.id,
    summary: headline,
    repository: progressOf(repository),
    modules: modules.map((one) => ({
      ...one,
      fromCommit: one.from?.commit ?? null,
      toCommit: one.to?.commit ?? null,
    })),
  };
}

export async function compareAnswer(
  needs: CompareNeeds,
  params: URLSearchParams,
  patienceMs = SCRIPT_PATIENCE_MS,
): Promise<CompareBody> {
  const { store, repository } = needs;
  const { from, to, module, at } = readFilters(store, compareQuery, params);
  const ask = (): CompareBody => compareBody(repository, compareClusters(needs, store.moment(at), from, to));
  const body = await whenAnswered(repository, ask, patienceMs);
  if (module === undefined) return body;
  const modules = body.modules.filter((one) => one.module === module);
  if (modules.length === 0) throw notFound(`Neither ${body.from} nor ${body.to} has a module named ${module}.`);
  return { ...body, modules };
}

export function compareFeature(needs: CompareNeeds): Feature {
  return {
    routes: [
      jsonRoute({
        id: 'compare',
        path: '/api/v1/compare',
        summary: 'What one cluster or commit has that another lacks',
        parameters: compareQuery,
        body: { name: 'Comparison', schema: compareSchema },
        answer: (params) => compareAnswer(needs, params),
      }),
    ],
  };
}
