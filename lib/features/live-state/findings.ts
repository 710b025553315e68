import type { Evidence } from '@/lib/core/evidence/evidence';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import type { ClusterState, Finding } from '@/lib/core/fleet/fleet';
import type { LiveJournal } from '@/lib/core/live-state/journal';
import type { Sign } from '@/lib/core/live-state/sign';
import { signWords } from '@/lib/core/live-state/sign-words';
import { counted } from '@/lib/core/text/words';
import { formatShortUtc, type Seconds } from '@/lib/core/time/time';
import { remedyFor } from './remedies';

/** The versions' rule finds `version-skew`. */
const KINDS = ['drained', 'unhealthy', 'changed-by-hand', 'stale-listeners', 'left-behind'] as const;
const MOST_TOLD = 3;

function sentenceOf({ fact, from }: Evidence<Sign>, asOf: Seconds): string {
  const when = fact.since === null ? ', first seen at' : fact.kind === 'changed-by-hand' ? ' at' : ', since';
  return `${signWords(fact)}${when} ${formatShortUtc(from, asOf)}.`;
}

function findingOf(kind: Finding['kind'], signs: Evidence<Sign>[], cluster: ClusterState, asOf: Seconds): Finding {
  const told = signs.toSorted((a, b) => b.from - a.from).slice(0, MOST_TOLD);
  const remedies = told.map(({ fact }) => remedyFor(fact, cluster));
  const more = signs.length - told.length;
  const sentences = [
    ...told.map((sign) => sentenceOf(sign, asOf)),
    ...(more > 0 ? [`And ${counted(more, 'earlier one')}.`] : []),
    ...new Set(remedies.map(({ advice }) => advice)),
  ];
  return {
    kind,
    cluster: cluster.id,
    message: sentences.join(' '),
    urgent: true,
    modules: [...new Set(signs.flatMap(({ fact }) => fact.module ?? []))],
    // The newest, so that acknowledging one doesn't cover the next.
    at: Math.max(...signs.map(({ from }) => from)),
    runId: null,
    recipes: [...new Set(remedies.flatMap(({ recipes }) => recipes.flatMap((line) => line ?? [])))],
  };
}

/** A rule for each kind, since a role may let us look for one and not another. */
export function liveStateRules(journal: LiveJournal): FindingRule[] {
  return KINDS.map((kind) => ({
    kind,
    witness: 'live-state',
    check(cluster, { asOf, past }) {
      const at = past ? asOf : null;
      const signs = journal.signsAt(cluster.spec, at).filter(({ fact }) => fact.kind === kind);
      if (signs.length > 0) return { finding: findingOf(kind, signs, cluster, asOf) };
      return journal.readingAt(cluster.spec, at)?.checked.includes(kind) ? { finding: null } : null;
    },
  }));
}
