import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { NO_REF, readRef } from '@/lib/core/api/pasted-ref';
import { atParam, readQuery } from '@/lib/core/api/query';
import { jsonRoute, viewRoute } from '@/lib/core/api/route';
import { commitInfoSchema, repositorySchema, timeSchema } from '@/lib/core/api/schemas';
import { badRequest, notFound } from '@/lib/core/errors/errors';
import type { Feature, FleetNeeds } from '@/lib/core/feature/feature';
import { refName } from '@/lib/core/git/git-ref';
import { progressOf } from '@/lib/core/git/repository';
import { traceHeadline } from './commit-trace';
import { traceCommit } from './trace-commit';

export const commitQuery = z.object({
  commit: z.string().describe('A hash, the number of a pull request, or a link to either or to a run.'),
  at: atParam,
});

const orEarlier = z.boolean().describe("What it held before `since` can't be told.");

export const commitSchema = z.object({
  commit: z.string(),
  summary: z.string(),
  repository: repositorySchema,
  info: commitInfoSchema.nullable(),
  onMain: z.boolean().nullable(),
  running: z
    .array(z.object({ cluster: z.string(), module: z.string(), since: timeSchema, orEarlier, runId: z.string() }))
    .describe('Where the very commit is the last good version.'),
  modules: z.array(z.string()).nullable().describe("Those whose inputs it changes. Null when that isn't known."),
  switches: z
    .array(z.object({ cluster: z.string(), module: z.string(), on: z.boolean() }))
    .describe("The modules that it puts into a cluster's list, or takes out."),
  addsClusters: z.array(z.string()).describe('The clusters that it adds to the clusters file.'),
  why: z.string().nullable().describe('Why `modules` is null.'),
  reach: z.array(
    z.object({
      cluster: z.string(),
      module: z.string(),
      verdict: z.enum(['holds', 'same-change', 'not-needed', 'edited', 'reverted', 'lacks', 'unknown']),
      why: z.string().nullable(),
      commit: z.string().nullable().describe('The last good version.'),
      since: timeSchema.nullable(),
      orEarlier,
      runId: z.string().nullable(),
    }),
  ),
});

type CommitBody = z.output<typeof commitSchema>;

/** What a field's pasted text is called in an address. Throws why it names no commit. */
export function commitName({ store, repository }: FleetNeeds, params: URLSearchParams): string {
  const [text, moment] = [params.get('text')?.trim() ?? '', store.moment()];
  const cluster = params.has('orCluster') && moment.spec(text);
  if (cluster) return cluster.id;
  const ref = readRef(text, moment, repository);
  if (!ref || ref.kind === 'refused') throw badRequest(ref?.why ?? NO_REF);
  return refName(ref).replace('#', '');
}

export function commitAnswer({ store, repository }: FleetNeeds, params: URLSearchParams): Promise<CommitBody> {
  const { commit: asked, at } = readQuery(commitQuery, params);
  if (!readRef(asked, store.moment(at), repository)) throw badRequest(NO_REF);
  const ask = (): CommitBody => {
    const trace = traceCommit(repository, store.moment(at), asked);
    const { info, running, reach } = trace;
    const summary = traceHeadline(trace).headline;
    if (!info && reach.state === 'unknown' && trace.runs.length === 0) throw notFound(`${summary} ${reach.why}`);
    return {
      ...trace,
      summary,
      repository: progressOf(repository),
      running: running.flatMap(({ cluster, modules }) => modules.map((module) => ({ ...module, cluster }))),
      modules: reach.state === 'known' ? [...reach.value.modules, ...reach.value.unused] : null,
      switches: reach.state === 'known' ? reach.value.switches : [],
      addsClusters: reach.state === 'known' ? reach.value.added.map(({ cluster }) => cluster) : [],
      why: reach.state === 'unknown' ? reach.why : null,
      reach: (reach.state === 'known' ? reach.value.clusters : []).flatMap(({ cluster, cells }) =>
        cells.map((cell) => ({ ...cell, cluster, verdict: cell.verdict === 'pending' ? 'unknown' : cell.verdict })),
      ),
    };
  };
  return whenAnswered(repository, ask, SCRIPT_PATIENCE_MS);
}

export function commitFeature(needs: FleetNeeds): Feature {
  return {
    routes: [
      viewRoute('commit-name', (params) => ({ name: commitName(needs, params) })),
      jsonRoute({
        id: 'getCommit',
        path: '/api/v1/commits/{commit}',
        summary: 'Where a commit or pull request has got to',
        parameters: commitQuery,
        body: { name: 'CommitReach', schema: commitSchema },
        answer: (params) => commitAnswer(needs, params),
      }),
    ],
  };
}
