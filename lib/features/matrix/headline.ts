import { timeOf } from '@/lib/core/audit-log/run';
import { isLost, isSeen } from '@/lib/core/catalogue/cluster';
import { sumOf } from '@/lib/core/collections/lists';
import { calmBasis } from '@/lib/core/display/calm-basis';
import { statusWord } from '@/lib/core/document/status-words';
import { countAcknowledged, withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
import { findingPredicate, URGENT_KINDS } from '@/lib/core/fleet/finding-kinds';
import type { ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';
import { formatUtc } from '@/lib/core/time/time';
import type { Grid, GridFilter } from './grid';

function flightStates(clusters: ClusterState[]): ('running' | 'overdue' | 'stale')[] {
  return clusters.flatMap(({ inFlight, cells }) =>
    inFlight.map(({ run, state }) =>
      cells.some(({ overdue, latest }) => overdue && latest?.runId === run.id) ? 'overdue' : state,
    ),
  );
}

function inFlightClause({ clusters, past }: Fleet, afterFailures: boolean): string | null {
  const all = flightStates(clusters);
  const parts = (['running', 'overdue', 'stale'] as const)
    .map((state) => ({ state, count: all.filter((other) => other === state).length }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }, n) => {
      const subject = n || afterFailures ? numberWord(count) : spelled(count, 'deploy');
      return `${subject} ${verb(count, past)} ${state}`;
    });
  return parts.join(', and ') || null;
}

function verb(count: number, past: boolean): string {
  return past ? (count === 1 ? 'was' : 'were') : count === 1 ? 'is' : 'are';
}

interface Clause {
  sentence: string;
  /** How many things that need a look it speaks of. */
  things: number;
}

const LONGEST_LINE = 72;

/** All of it where that fits; else the worst, and a count of the rest. */
function inOneLine(clauses: Clause[], past: boolean): string {
  const whole = clauses.map(({ sentence }) => sentence).join(' ');
  if (whole.length <= LONGEST_LINE) return whole;
  const [worst, ...others] = clauses.filter(({ things }) => things > 0);
  const rest = sumOf(others, ({ things }) => things);
  const needs = past ? 'needed' : rest === 1 ? 'needs' : 'need';
  return `${worst?.sentence}${rest ? ` ${capitalized(spelled(rest, 'more thing'))} ${needs} a look.` : ''}`;
}

/** Whether anything needs attention, in one line. It never calls calm what it can't see. */
export function attentionHeadline(moment: FleetMoment, whole = moment.fleet()): string {
  const fleet = { ...whole, clusters: whole.clusters.map(withoutAcknowledged) };
  const { clusters, past } = fleet;
  if (!clusters.length) return 'There are no clusters to show.';
  const hasRecord = ({ cells }: ClusterState): boolean => cells.some(({ latest }) => latest !== null);
  if (
    past &&
    !whole.clusters.some((cluster) => hasRecord(cluster) || cluster.inFlight.length || cluster.failures.length)
  ) {
    return 'There is no record from before this moment.';
  }
  const count = (holds: (cluster: ClusterState) => boolean): number => clusters.filter(holds).length;
  const having = (kind: string): number => count(({ findings }) => findings.some((f) => f.urgent && f.kind === kind));
  const failedIn = clusters.flatMap(({ failures, environment }) => failures.map(() => environment));
  const places = [...new Set(failedIn)].reverse().filter((environment) => environment !== 'other');
  const where = places.length && !failedIn.includes('other') ? ` in ${listed(places)}` : '';
  const lost = count(({ access }) => isLost(access));
  const connecting = past ? 0 : count(({ access }) => access === 'connecting');
  const waiting = count((cluster) => cluster.waiting.some(({ reason }) => reason === 'approval'));
  const seen = count((cluster) => isSeen(cluster, fleet));

  const stuck = flightStates(clusters).filter((state) => state !== 'running').length;
  const clause = (things: number, text: string | null, said = things > 0): Clause[] =>
    said && text ? [{ things, sentence: `${capitalized(text)}.` }] : [];
  const clauses = [
    ...clause(
      failedIn.length,
      `${failedIn.length === 1 ? 'a deploy' : spelled(failedIn.length, 'deploy')} failed${where}`,
    ),
    ...URGENT_KINDS.flatMap((kind) =>
      clause(having(kind), `${spelled(having(kind), 'cluster')} ${findingPredicate(kind, having(kind), past)}`),
    ),
    ...clause(stuck, inFlightClause(fleet, failedIn.length > 0 && !URGENT_KINDS.some(having)), true),
    ...clause(waiting, `${spelled(waiting, 'deploy')} ${verb(waiting, past)} waiting for approval`),
    ...(seen || connecting
      ? clause(lost, `${spelled(lost, 'cluster')} can't be read`)
      : clause(clusters.length, 'no cluster can be read')),
    ...clause(connecting, `still connecting to ${spelled(connecting, 'cluster')}`),
  ];
  if (clauses.some(({ things }) => things > 0)) return inOneLine(clauses, past);
  const calm = `Nothing ${countAcknowledged(whole.clusters) ? 'new ' : ''}${past ? 'needed' : 'needs'} attention${calmBasis(clusters, moment)}.`;
  return [calm, ...clauses.map(({ sentence }) => sentence)].join(' ');
}

/** The answer to a question about one module on one cluster. Null for any wider question. */
export function cellHeadline({ columns: [cluster, another], rows }: Grid, { module }: GridFilter): string | null {
  if (!module || !cluster || another) return null;
  const [cell, subject] = [rows[0]?.cells[0], `${module} on ${cluster.id}`];
  if (!cell) return `${module} is not part of ${cluster.id}.`;
  const { state, good, latest } = cell;
  if (state === 'unknown') return `${subject} is unknown.`;
  const version = good
    ? `last good version ${shortCommit(good.commit)} (${good.branch}), deployed by ${good.user} at ${formatUtc(timeOf(good))}`
    : 'no good version on record';
  const newest =
    latest && latest !== good
      ? ` Its newest deploy, of ${shortCommit(latest.commit)}: ${statusWord(latest.status)}.`
      : '';
  return `${subject}: ${version}.${newest}${state === 'removed' ? ' It is no longer configured there.' : ''}`;
}
