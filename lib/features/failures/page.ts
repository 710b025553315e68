import { cursorOf, runsQuery } from '@/lib/core/api/query';
import { isFailure } from '@/lib/core/audit-log/run';
import { isSeen } from '@/lib/core/catalogue/cluster';
import { sumOf } from '@/lib/core/collections/lists';
import { problemsBlock } from '@/lib/core/display/problems-block';
import { runRow } from '@/lib/core/display/run-row';
import { runTable } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import { ciNote } from '@/lib/core/display/witness-notes';
import { section } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { namedAlone, orAllForCards } from '@/lib/core/fleet/named-clusters';
import type { Repository } from '@/lib/core/git/repository';
import { capitalized, numberWord, spelled } from '@/lib/core/text/words';

function narrowed(cluster: ClusterState, module: string | undefined): ClusterState {
  if (!module) return cluster;
  return {
    ...cluster,
    failures: cluster.failures.filter(({ step }) => step === module),
    inFlight: cluster.inFlight.filter(({ step }) => step === module),
    waiting: [],
    findings: cluster.findings.filter(({ modules }) => modules.includes(module)),
  };
}

function headingOf(clusters: ClusterState[], moment: FleetMoment): string {
  const unseen = clusters.filter((state) => !isSeen(state, moment)).length;
  const total = sumOf(clusters, ({ failures }) => failures.length);
  if (!total && unseen > 0 && unseen === clusters.length) return "We can't tell whether anything has failed.";
  const receded = sumOf(clusters, ({ failures }) => failures.filter(({ acknowledged }) => acknowledged).length);
  const verb = moment.past ? (total > 1 ? 'were' : 'was') : total > 1 ? 'are' : 'is';
  const count = capitalized(spelled(total, 'failure', total ? 'failures' : 'failure'));
  const share = receded < total ? `${numberWord(receded)} of them` : 'and';
  return `${count} ${verb} open${receded ? `, ${share} acknowledged` : ''}${unseen && !total ? ', as far as we can see' : ''}.`;
}

export function failuresPage(repository: Repository): Page {
  return definePage({
    name: 'failures',
    path: '/failures',
    summary: 'What has failed or is stuck now, and every failed run',
    query: runsQuery.pick({ environment: true, cluster: true, module: true, limit: true, cursor: true, at: true }),
    command: { needs: (query, moment) => orAllForCards(query, moment, namedAlone(query, moment)) },
    document({ environment, cluster, module, limit, cursor }, { moment }) {
      const scope = { cluster, environment };
      const wanted = new Set(moment.matching(scope).map(({ memory }) => memory.spec.id));
      const clusters = moment
        .fleet()
        .clusters.flatMap((state) => (wanted.has(state.id) ? narrowed(state, module) : []));
      const { runs, next } = moment.runs({
        ...scope,
        failedAt: module,
        status: 'failed',
        where: isFailure,
        limit,
        after: cursor,
      });
      const rows = runs.map((run) => runRow(run, moment, repository));
      return {
        title: 'Failures',
        heading: headingOf(clusters, moment),
        lead: ['A failure is open until its step has a newer finished deploy on that cluster.'],
        blocks: [
          problemsBlock(clusters, moment, repository),
          section(
            { title: 'Every failed run', aside: ['Newest first'] },
            runTable(rows, { empty: 'No failed run is on record here.' }),
          ),
        ],
        next: cursorOf(next),
        notes: [ciNote(moment, 'fleet')],
        unseen: unseenOf(clusters, moment),
      };
    },
  });
}
