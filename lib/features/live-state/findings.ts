import { groupBy } from '@/lib/core/collections/lists';
import type { Evidence } from '@/lib/core/evidence/evidence';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import type { ClusterState, Finding, FindingPart, NotSeen } from '@/lib/core/fleet/fleet';
import type { LiveJournal } from '@/lib/core/fleet/live-journal';
import { findingWords } from '@/lib/core/live-state/finding-words';
import type { LiveFinding, LiveFindingKind } from '@/lib/core/live-state/live-finding';
import type { LiveSummary } from '@/lib/core/live-state/summary';
import { counted } from '@/lib/core/text/words';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';
import { adviceOn } from './remedies';

/** The versions' rule finds `version-skew`. */
const KINDS = ['drained', 'unhealthy', 'changed-by-hand', 'stale-listeners', 'left-behind'] as const;
/** The other kinds have one cause for the whole cluster, of which CI may tell too. */
const PER_MODULE: readonly LiveFindingKind[] = ['unhealthy', 'changed-by-hand', 'left-behind'];
const MOST_TOLD = 3;

function sentenceOf({ fact, from }: Evidence<LiveFinding>, asOf: Seconds): string {
  const when = fact.since === null ? ', first seen at' : fact.kind === 'changed-by-hand' ? ' at' : ', since';
  return `${findingWords(fact)}${when} ${formatShortUtc(from, asOf)}.`;
}

function findingOf(
  kind: Finding['kind'],
  findings: Evidence<LiveFinding>[],
  cluster: ClusterState,
  asOf: Seconds,
): Finding {
  const told = findings.toSorted((a, b) => b.from - a.from).slice(0, MOST_TOLD);
  const advised = told.map(({ fact }) => adviceOn(fact, cluster));
  const more = findings.length - told.length;
  const sentences = [
    ...told.map((finding) => sentenceOf(finding, asOf)),
    ...(more > 0 ? [`And ${counted(more, 'earlier one')}.`] : []),
    ...new Set(advised.map(({ advice }) => advice)),
  ];
  return {
    kind,
    cluster: cluster.id,
    message: sentences.join(' '),
    urgent: true,
    modules: [...new Set(findings.flatMap(({ fact }) => fact.module ?? []))],
    // The newest, so that acknowledging one doesn't cover the next.
    at: Math.max(...findings.map(({ from }) => from)),
    runId: null,
    // Removals have an order, so none may be left out.
    remedies: (kind === 'left-behind' ? findings : told).flatMap(({ fact }) => adviceOn(fact, cluster).remedy ?? []),
  };
}

/** A module's health is judged by its own kinds of object, so it may be seen while another's is not. */
function notSeenIn(summary: LiveSummary | null, kind: LiveFindingKind, { cells }: ClusterState): NotSeen {
  if (summary?.checked.includes(kind)) return [];
  if (kind !== 'unhealthy' || !summary?.health.length) return 'all';
  const judged = new Map(summary.health);
  return cells.flatMap(({ module }) => (judged.has(module) ? [] : module));
}

/** There is a rule for each kind, since a role may let us look for one and not another. */
export function liveStateRules(journal: LiveJournal): FindingRule[] {
  return KINDS.map((kind) => ({
    kind,
    witness: 'live-state',
    check(cluster, { asOf, past }) {
      const { spec } = cluster;
      const summary = journal.summaryAt(spec, past ? asOf : null);
      const open = journal.findingsAt(spec, past ? asOf : null).filter(({ fact }) => fact.kind === kind);
      const notSeen = notSeenIn(summary, kind, cluster);
      if (open.length === 0) {
        if (notSeen !== 'all') return { finding: null, notSeen };
        // What we saw before we lost sight still outweighs what CI told of an earlier time.
        const lastChecked = journal.lastTime(spec, asOf, ({ checked }) => checked.includes(kind));
        return lastChecked === null ? null : { finding: null, notSeen, asOf: lastChecked };
      }
      const lastSeenOf = (some: Evidence<LiveFinding>[]): Seconds | undefined =>
        summary && some.some(({ subject }) => !summary.notSeen?.includes(subject))
          ? undefined
          : Math.max(...some.map((each) => journal.lastSeen(spec, each, asOf)));
      const parts = [...groupBy(open, ({ fact }) => fact.module)].map(([module, own]): FindingPart => {
        const { message, at } = findingOf(kind, own, cluster, asOf);
        return { module, message, at, lastSeenAt: lastSeenOf(own) };
      });
      const lastSeenAt = lastSeenOf(open);
      const finding = {
        ...findingOf(kind, open, cluster, asOf),
        lastSeenAt,
        ...(PER_MODULE.includes(kind) && { parts }),
      };
      return { finding, notSeen, asOf: lastSeenAt };
    },
  }));
}
