import { z } from 'zod';
import { NO_REF, readRef } from '@/lib/core/api/pasted-ref';
import { requireCluster } from '@/lib/core/api/query';
import { groupBy } from '@/lib/core/collections/lists';
import { NOT_YET } from '@/lib/core/document/command';
import { field, type Mark } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { badRequest } from '@/lib/core/errors/errors';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import { isHeld } from '@/lib/core/git/fix-presence';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import { refName } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { runPath } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import { commitQuery } from './api';
import type { CommitTrace } from './commit-trace';
import { traceCommit } from './trace-commit';

const waitQuery = commitQuery.pick({ commit: true }).extend({
  cluster: z
    .string()
    .transform((text) => text.split(',').map((name) => name.trim()))
    .optional()
    .describe('Repeat it for several. Default: every cluster.'),
  environment: z.string().optional(),
});

type WaitQuery = z.output<typeof waitQuery>;

interface Progress {
  state: 'there' | 'not-needed' | 'waiting' | 'failed';
  words: string;
  runId?: string;
}

const MARKS: Record<Progress['state'], Mark> = {
  there: 'ok',
  'not-needed': 'never',
  waiting: 'running',
  failed: 'failed',
};

/** `brings` tells whether a deploy of that commit would bring the change. */
function underWay(cluster: ClusterState, brings: (commit: string) => boolean, lacking: string): Progress {
  const running = cluster.inFlight.find(({ run }) => brings(run.commit));
  // A retry that is under way outweighs the failure before it.
  if (running?.state === 'running')
    return { state: 'waiting', words: `deploying ${running.step}`, runId: running.run.id };
  if (cluster.waiting.some(({ commit, check }) => !check && brings(commit)))
    return { state: 'waiting', words: 'its deploy waits for approval or a runner' };
  const failure = cluster.failures.find(({ commit }) => brings(commit));
  if (failure) return { state: 'failed', words: `its deploy failed at ${failure.step}`, runId: failure.run.id };
  if (running)
    return { state: 'waiting', words: `its deploy has gone quiet at ${running.step}`, runId: running.run.id };
  return { state: 'waiting', words: cluster.reason ? `can't be read: ${cluster.reason}` : lacking };
}

function progressOn(cluster: ClusterState, trace: CommitTrace, { facts }: Repository): Progress {
  const { commit, reach, running } = trace;
  const isIt = (other: string): boolean => isSameCommit(other, commit);
  if (reach.state !== 'known' || !facts) {
    // With no word from git, only the very commit on every module proves anything.
    if (running.some((one) => one.cluster === cluster.id && !one.others.length))
      return { state: 'there', words: 'has it' };
    return underWay(cluster, isIt, reach.state === 'unknown' ? `unknown: ${reach.why}` : 'git is being read');
  }
  const cells = reach.value.clusters.find((one) => one.cluster === cluster.id)?.cells ?? [];
  const isUntold = cluster.observedAt === null && cluster.spec.modules === null;
  const open = cells.filter(({ verdict }) => !isHeld(verdict) && verdict !== 'edited' && verdict !== 'not-needed');
  if (!open.length && !isUntold) {
    if (cells.every(({ verdict }) => verdict === 'not-needed'))
      return { state: 'not-needed', words: "doesn't need it" };
    const isEdited = cells.some(({ verdict }) => verdict === 'edited');
    return { state: 'there', words: isEdited ? 'has it, and a later commit changed the same lines' : 'has it' };
  }
  const tracer = tracerOf(facts, commit);
  const brings = (other: string): boolean =>
    isIt(other) ||
    (tracer.state === 'known' && open.some(({ module }) => tracer.value.held(cluster.id, module, other) === true));
  const why = open.find(({ verdict }) => verdict === 'unknown')?.why;
  const modules = listed(
    open.map(({ module }) => module),
    3,
  );
  const progress = underWay(cluster, brings, why ? `unknown: ${why}` : `still lacks it in ${modules}`);
  const isReverted = !progress.runId && open.some(({ verdict }) => verdict === 'reverted');
  return isReverted ? { state: 'failed', words: 'runs a later commit that reverts it' } : progress;
}

function arrivalOf(
  repository: Repository,
  query: WaitQuery,
  moment: FleetMoment,
): { heading: string; exitCode: number; clusters: (Progress & { id: string })[] } {
  const ref = readRef(query.commit, moment, repository);
  if (!ref) throw badRequest(NO_REF);
  if (ref.kind === 'refused') throw badRequest(ref.why);
  const { state, note } = repository.status;
  if (ref.kind !== 'hash' && (state === 'none' || state === 'broken'))
    throw badRequest(`Only the repository knows the commit of ${query.commit}. ${note}`);
  const named = query.cluster?.map((name) => requireCluster(moment, name).memory.spec.id);
  const chosen = moment
    .fleet()
    .clusters.filter(
      ({ id, environment }) => (named?.includes(id) ?? true) && environment === (query.environment ?? environment),
    );
  if (!chosen.length || (named && chosen.length < new Set(named).size))
    throw badRequest('A cluster that you name is retired, or not in that environment.');
  const trace = traceCommit(repository, moment, refName(ref));
  const clusters = chosen.map((cluster) => ({ id: cluster.id, ...progressOn(cluster, trace, repository) }));
  const name = trace.info?.pullRequest
    ? `#${trace.info.pullRequest}`
    : ref.kind === 'hash'
      ? shortCommit(ref.hash)
      : trace.commit;
  const those = (wanted: Progress['state']): string =>
    listed(
      clusters.flatMap(({ id, state }) => (state === wanted ? id : [])),
      4,
    );
  const [failed, waiting, there] = [those('failed'), those('waiting'), those('there')];
  if (failed) return { clusters, exitCode: 1, heading: `${name} didn't reach ${failed}.` };
  if (waiting) return { clusters, exitCode: NOT_YET, heading: `${name} isn't known to have reached ${waiting} yet.` };
  return {
    clusters,
    exitCode: 0,
    heading: there ? `${name} has reached ${there}.` : `${name} has nothing to deploy there.`,
  };
}

/** One look of `wait`. It is described as a page is, though only its command shows it. */
export function arrivalPage(repository: Repository): Page {
  return definePage({
    name: 'wait',
    path: '/wait',
    summary: 'Wait until a commit or pull request has reached the clusters; exit with 1 if its deploy fails',
    query: waitQuery,
    command: {
      logOnly: true,
      needs: ({ cluster }, moment) => cluster?.map((name) => requireCluster(moment, name).memory.spec.id) ?? null,
      outcome(query, moment) {
        const { exitCode, clusters } = arrivalOf(repository, query, moment);
        const alike = [...groupBy(clusters, ({ words }) => words)];
        const lines = alike.map(
          ([words, group]) =>
            `${listed(
              group.map(({ id }) => id),
              4,
            )}: ${words}`,
        );
        return { exitCode, complaint: exitCode === NOT_YET ? lines.join('; ') : '' };
      },
    },
    document(query, { moment }) {
      const { heading, clusters } = arrivalOf(repository, query, moment);
      const rows = clusters.map(({ id, state, words, runId }) => ({
        fields: [field(id), { ...field(runId ? [{ href: runPath(runId), label: words }] : words), mark: MARKS[state] }],
      }));
      return { title: 'Wait', heading, blocks: [{ kind: 'table', columns: ['Cluster', 'Progress'], rows }] };
    },
  });
}
