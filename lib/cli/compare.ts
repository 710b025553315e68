import { shortCommit } from '@/lib/domain/commit';
import type { Cell, ClusterState } from '@/lib/domain/fleet';
import { isDated } from '@/lib/domain/fleet-moment';
import type { CommitInfo } from '@/lib/domain/repo-facts';
import { standingWords } from '@/lib/domain/repo/standing-words';
import { formatDuration, formatUtc, type Seconds } from '@/lib/domain/time';
import { listed } from '@/lib/domain/words';
import type { SourceFlags } from '@/lib/server/flags';
import { log } from '@/lib/server/log';
import { compareBody } from '@/lib/server/repo/answers';
import { compareClusters, type Comparison, type ModuleComparison } from '@/lib/server/repo/compare-clusters';
import { whenAnswered } from '@/lib/server/repo/repository';
import { readOnce } from './read-once';
import { terminalText } from './terminal-text';

function versionText(cell: Cell | null): string {
  const commit = cell?.good ? shortCommit(cell.good.commit) : 'nothing';
  return cell?.latest && cell.state !== 'ok' ? `${commit} (latest deploy: ${cell.state})` : commit;
}

function moduleLines(one: ModuleComparison, { from, to }: Comparison, now: Seconds): string[] {
  const { commits, extraCommits, keys, tooling, waitingSince, why, command } = one;
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  const commitLine = ({ sha, subject, author }: CommitInfo): string => `${shortCommit(sha)} ${subject} · ${author}`;
  const details = [
    `${from.id} has ${versionText(one.from)}, ${to.id} has ${versionText(one.to)}`,
    ...(why ? [why] : []),
    ...titled(`Waiting, the oldest for ${formatDuration(now - (waitingSince ?? now))}`, commits.map(commitLine)),
    ...titled(`Only on ${from.id}`, extraCommits.map(commitLine)),
    ...titled(
      'Keys',
      keys.map(({ key, before, after }) => `${key}: ${before ?? 'not set'} -> ${after ?? 'not set'}`),
    ),
    ...(tooling.length > 0 ? [`The deploy tooling differs too, which isn't drift: ${listed(tooling)}`] : []),
    ...(command ? [`$ ${command}`] : []),
  ];
  return ['', `${one.module}: ${standingWords(one)}`, ...details.map((line) => `  ${line}`)];
}

function comparisonText(comparison: Comparison, now: Seconds): string {
  const { from, to, headline, detail, modules } = comparison;
  const wasRead = from.observedAt !== null && to.observedAt !== null;
  const open = modules.filter(({ standing }) => standing === 'differs' || (standing === 'unknown' && wasRead));
  const named = (title: string, wanted: string): string[] => {
    const names = modules.filter(({ standing }) => standing === wanted).map(({ module }) => module);
    return names.length > 0 ? ['', `${title}: ${listed(names)}`] : [];
  };
  const lines = [
    headline,
    detail,
    ...open.flatMap((one) => moduleLines(one, comparison, now)),
    ...named('Matching', 'matches'),
    ...named('Not on both', 'apart'),
  ];
  return terminalText(lines);
}

function sightWarning(cluster: ClusterState, asOf: Seconds): string | null {
  const { id, observedAt, reason } = cluster;
  if (observedAt === null) return `${id}: ${reason ?? 'it has never been read.'}`;
  return isDated(cluster, { asOf, past: false }) ? `${id} is as it was at ${formatUtc(observedAt)}.` : null;
}

export function compare(from: string, to: string, flags: SourceFlags & { json?: boolean }): Promise<number> {
  return readOnce(flags, async (dashboard) => {
    const { repository } = dashboard;
    const comparison = await whenAnswered(repository, () => compareClusters(dashboard, dashboard.moment(), from, to));
    const sights = [comparison.from, comparison.to].map((cluster) => sightWarning(cluster, dashboard.now()));
    for (const warning of [...dashboard.warnings, ...sights, repository.status.note]) if (warning) log.warn(warning);
    const json = (): string => JSON.stringify(compareBody(dashboard, comparison), null, 2);
    process.stdout.write(`${flags.json ? json() : comparisonText(comparison, dashboard.now())}\n`);
    return 0;
  });
}
