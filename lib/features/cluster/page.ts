import { z } from 'zod';
import { atParam, requireCluster } from '@/lib/core/api/query';
import { gapNotes } from '@/lib/core/audit-log/gaps';
import type { RunnerImage } from '@/lib/core/audit-log/reading';
import { isLost } from '@/lib/core/catalogue/cluster';
import { baselineSentence } from '@/lib/core/display/baseline-sentence';
import { cellTable } from '@/lib/core/display/cell-table';
import { freshnessDisplayOf } from '@/lib/core/display/freshness';
import { problemsBlock } from '@/lib/core/display/problems-block';
import { runRow } from '@/lib/core/display/run-row';
import { runTable } from '@/lib/core/display/run-table';
import { unseenOf } from '@/lib/core/display/unseen';
import { type Block, blocksOf, facts, field, list, section } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { withCommands } from '@/lib/core/document/rich-text';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { STEP_LABELS } from '@/lib/core/fleet/access-check';
import type { ClusterAccess } from '@/lib/core/fleet/cluster-access';
import { findingLabel } from '@/lib/core/fleet/finding-kinds';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { KnownCluster } from '@/lib/core/fleet/known-cluster';
import { namedWithBaselines, orAllForCards } from '@/lib/core/fleet/named-clusters';
import { withQuery } from '@/lib/core/pages/links';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { clusterHeading } from './heading';

const RECENT_RUNS = 10;
const RECENT_IMAGES = 5;
const WATCHED = "Watched. Edits to other kinds, such as a runner's hook ConfigMap, aren't checked.";
const CHECK_MARKS = { ok: 'ok', failed: 'failed', skipped: 'removed' } as const;

interface ClusterNeeds extends FleetNeeds {
  access: ClusterAccess;
  versions: FleetVersions;
  /** What other features add: the import form, and the imports and retractions. */
  parts: ((known: KnownCluster, moment: FleetMoment) => Block[])[];
}

/** How we see the cluster, how fresh that is, and the fix when we can't. */
function accessSection(state: ClusterState, moment: FleetMoment, access: ClusterAccess): Block {
  const { id, spec, reason, observedAt, importedAt, fromCi } = state;
  const checks = moment.past ? [] : access.lastChecks(id);
  // What comes after the step with the fix was never tried.
  const tried = checks.slice(0, checks.findIndex(({ fix }) => fix !== null) + 1 || undefined);
  const liveSummary = moment.liveSummary(id);
  return section(
    { title: 'Access', width: 'half' },
    facts({
      Source: freshnessDisplayOf(state, moment).word,
      Why: reason && !checks.length && (isLost(state.access) || !moment.past) && withCommands(reason),
      [fromCi === 'all' ? 'CI last read' : 'Last read']:
        observedAt === null ? 'Never' : [{ time: observedAt, age: true }],
      Workloads: liveSummary ? (liveSummary.notChecked ?? WATCHED) : 'Not read',
      Imported: importedAt !== null && [{ time: importedAt, whole: true }],
      Context: [{ code: access.contextOf(spec) }],
      Environment: [spec.environment, spec.region].filter(Boolean).join(', in '),
      Formerly: spec.aliases.join(', '),
    }),
    list(
      tried.map(({ step, outcome, detail, fix }) => ({
        name: STEP_LABELS[step],
        mark: CHECK_MARKS[outcome],
        text: withCommands(`${detail} ${fix ?? ''}`),
      })),
    ),
  );
}

/** The findings that have no card, and the gaps in its history. */
function odditiesSection({ id, findings }: ClusterState, moment: FleetMoment): Block {
  const dropped = moment.gaps({ cluster: id }).filter(({ kind }) => kind === 'dropped');
  const oddities = [
    ...findings.filter(({ urgent }) => !urgent).map(({ kind, message }) => [findingLabel(kind), message]),
    ...gapNotes(dropped, moment.asOf).map(({ text }) => ['A gap', text]),
  ];
  return section(
    { title: 'Findings', aside: ["Oddities in this cluster's records"], width: 'half' },
    list(oddities.map(([title, text]) => ({ text: [{ strong: `${title}.` }, { muted: ` ${text}` }] }))),
  );
}

function imagesSection(images: RunnerImage[], { past, asOf }: FleetMoment): Block {
  const rows = images
    .filter(({ resolvedAt }) => !past || (resolvedAt !== null && resolvedAt <= asOf))
    .slice(0, RECENT_IMAGES)
    .map(({ tag, digest, commit, resolvedAt }) => ({
      fields: [
        field(tag),
        field([{ commit }]),
        field(resolvedAt !== null && [{ time: resolvedAt }]),
        field([{ code: digest }]),
      ],
    }));
  return section(
    { title: 'Runner image lock', aside: ['The image that arc-runners was pinned to, newest first'] },
    { kind: 'table', label: 'Runner images', columns: ['Tag', 'For commit', 'Resolved', 'Digest'], rows, wide: 3 },
  );
}

export function clusterPage({ repository, access, versions, parts }: ClusterNeeds): Page {
  return definePage({
    name: 'cluster',
    path: '/clusters/{id}',
    summary: "One cluster's problems, modules and recent runs, and how well we see it",
    query: z.object({ id: z.string(), at: atParam }),
    command: {
      renamed: { id: 'cluster' },
      needs: ({ id }, moment) => orAllForCards({ cluster: id }, moment, namedWithBaselines({ cluster: id }, moment)),
    },
    document(query, { moment }) {
      const known = requireCluster(moment, query.id);
      const state = moment.state(known.memory.spec.id) as ClusterState;
      const { id, cells, observedAt } = state;
      const problems = problemsBlock([state], moment, repository);
      const rows = moment.runs({ cluster: id, limit: RECENT_RUNS }).runs.map((run) => runRow(run, moment, repository));
      const { word, note } = freshnessDisplayOf(state, moment);
      return {
        title: `Cluster ${id}`,
        heading: clusterHeading(state, moment),
        lead: [
          (observedAt !== null && baselineSentence(cells, 'module', versions, moment)) ||
            'Nothing is known of what runs there.',
        ],
        aside: note ? `${word}, ${note}` : word,
        links: [{ href: withQuery('/incident', { cluster: id }), label: 'Incident report' }],
        blocks: blocksOf(
          { ...problems, cards: problems.cards.filter(({ kind }) => kind !== 'lost') },
          accessSection(state, moment, access),
          ...parts.flatMap((part) => part(known, moment)),
          odditiesSection(state, moment),
          section(
            { title: 'Modules', aside: ['In deploy order'] },
            cellTable(
              'Module',
              cells.map((cell) => ({ cluster: state, cell })),
              moment,
              repository,
            ),
          ),
          imagesSection(known.memory.runnerImages, moment),
          observedAt !== null &&
            section(
              { title: 'Recent runs', aside: [{ href: withQuery('/timeline', { cluster: id }), label: 'All runs' }] },
              runTable(rows, { showCluster: false, empty: 'No deploy is on record here.' }),
            ),
        ),
        unseen: unseenOf([state], moment),
      };
    },
  });
}
