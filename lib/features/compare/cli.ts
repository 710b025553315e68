import { whenAnswered } from '@/lib/adapters/git/when-answered';
import { log } from '@/lib/adapters/log/log';
import { jsonText } from '@/lib/core/api/route';
import type { Warnings } from '@/lib/core/feature/warnings';
import { isDated } from '@/lib/core/fleet/cluster';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import { shortCommit } from '@/lib/core/git/commit';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { terminalText } from '@/lib/core/text/terminal-text';
import { listed } from '@/lib/core/text/words';
import { formatUtc, type Seconds } from '@/lib/core/time/time';
import { compareBody, compareSchema } from './api';
import { compareClusters, type CompareNeeds, type Comparison, type ModuleComparison } from './compare-clusters';
import type { ModuleVersion } from './comparison';
import { requireFound, wereRead } from './party';

function versionText(version: ModuleVersion | null): string {
  const [commit, cell] = [version?.commit ? shortCommit(version.commit) : 'nothing', version?.cell];
  return cell?.latest && cell.state !== 'ok' ? `${commit} (latest deploy: ${cell.state})` : commit;
}

function sideText(name: string, version: ModuleVersion | null): string {
  const text = versionText(version);
  return text === name ? `the commit ${name}` : `${name} has ${text}`;
}

function moduleLines(one: ModuleComparison, { from, to }: Comparison): string[] {
  const { commits, extraCommits, command, words } = one;
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
  const commitLine = ({ sha, subject, author, risk }: CommitInfo): string =>
    `${shortCommit(sha)} ${subject} · ${author}${risk ? ` · risk: ${risk}` : ''}`;
  const details = [
    `${sideText(from.name, one.from)}, ${sideText(to.name, one.to)}`,
    words.explanation ?? [],
    titled(words.titles.commits, commits.map(commitLine)),
    titled(words.titles.extraCommits, extraCommits.map(commitLine)),
    titled(words.titles.keys, words.keys),
    words.tooling ?? [],
    command ? `$ ${command}` : [],
  ].flat();
  return ['', `${one.module}: ${words.verdict}`, ...details.map((line) => `  ${line}`)];
}

function comparisonText(comparison: Comparison): string {
  const { from, to, headline, detail, modules } = comparison;
  const wasRead = wereRead(from, to);
  const open = modules.filter(({ agreement }) => agreement === 'differs' || (agreement === 'unknown' && wasRead));
  const named = (title: string, wanted: string): string[] => {
    const names = modules.filter(({ agreement }) => agreement === wanted).map(({ module }) => module);
    return names.length > 0 ? ['', `${title}: ${listed(names)}`] : [];
  };
  const lines = [
    headline,
    detail,
    ...open.flatMap((one) => moduleLines(one, comparison)),
    ...named('Matching', 'matches'),
    ...named('Not on both', 'apart'),
    ...(comparison.mainNote ? ['', comparison.mainNote] : []),
  ];
  return terminalText(lines);
}

function freshnessWarning(cluster: ClusterState, asOf: Seconds): string | null {
  const { id, observedAt, reason } = cluster;
  if (observedAt === null) return `${id}: ${reason ?? 'it has never been read.'}`;
  return isDated(cluster, { asOf, past: false }) ? `${id} is as it was at ${formatUtc(observedAt)}.` : null;
}

export async function printComparison(
  needs: CompareNeeds & { warnings: Warnings },
  from: string,
  to: string,
  { json }: { json?: boolean },
): Promise<number> {
  const { store, repository, warnings } = needs;
  const comparison = await whenAnswered(repository, () => compareClusters(needs, store.moment(), from, to));
  requireFound(comparison.from, comparison.to);
  const dated = [comparison.from, comparison.to].map(
    ({ cluster }) => cluster && freshnessWarning(cluster, store.now()),
  );
  for (const warning of [...warnings.all, ...dated, repository.status.note]) if (warning) log.warn(warning);
  const output = json ? jsonText(compareSchema, compareBody(repository, comparison)) : comparisonText(comparison);
  process.stdout.write(`${output}\n`);
  return 0;
}
