import { timeOf } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { FLAG_WORDS } from '@/lib/core/display/cell-display';
import { unseenOf } from '@/lib/core/display/unseen';
import {
  type Block,
  blocksOf,
  type Field,
  field,
  type Item,
  list,
  type Mark,
  paragraph,
  section,
} from '@/lib/core/document/document';
import { definePage, type Page, type Sheet } from '@/lib/core/document/page';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import { type Columns, sheetOf } from '@/lib/core/document/sheet';
import { notFound } from '@/lib/core/errors/errors';
import { differs, inBaselineOrder } from '@/lib/core/fleet/drift';
import type { ClusterState, Fleet } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { MAIN } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { UNMERGED_WORDS } from '@/lib/core/git/side-branch';
import { modulePath, runPath, withQuery } from '@/lib/core/pages/links';
import { counted, listed } from '@/lib/core/text/words';
import { formatUtc, isoTime } from '@/lib/core/time/time';
import { compareQuery } from './api';
import { compareClusters, type CompareNeeds, type Comparison, type ModuleComparison } from './compare-clusters';
import type { Agreement, ModuleVersion } from './comparison';
import { requireFound, wereRead } from './party';

/** The `git log` beside them gives the rest. */
const MOST_COMMITS = 30;
const MOST_FILES = 10;
const TWO_SIDES = 'It takes two clusters to compare, or one and the repository.';
const MARKS: Record<Agreement, Mark> = { differs: 'differs', unknown: 'unknown', matches: 'ok', apart: 'removed' };

function candidates({ clusters }: Fleet, other: string | undefined): ClusterState[] {
  const others = inBaselineOrder(clusters).filter(({ id }) => id !== other);
  const read = others.filter(({ observedAt }) => observedAt !== null);
  return read.length > 0 ? read : others;
}

/** The question is whether prod matches staging, so a prod cluster that doesn't comes first. One alone is held against main. */
function comparisonOf(
  needs: CompareNeeds,
  asked: { from?: string; to?: string },
  moment: FleetMoment,
): Comparison | null {
  const fleet = moment.fleet();
  const to = asked.to ?? (fleet.clusters.length < 2 && fleet.main ? MAIN : candidates(fleet, asked.from)[0]?.id);
  const all = candidates(fleet, to);
  const prod = all.filter(({ environment }) => environment === 'prod');
  const pool = prod.length > 0 ? prod : all;
  const from = asked.from ?? (pool.find(({ cells }) => cells.some(differs)) ?? pool[0])?.id;
  return from && to ? compareClusters(needs, moment, from, to) : null;
}

/** One side's last good version of a module, and any later attempt that hasn't completed. */
function versionText(version: ModuleVersion | null): RichText {
  if (!version) return [{ muted: 'not part of it' }];
  if (!version.cell) return [{ commit: version.commit ?? '' }];
  const { state, good, latest, flags, main } = version.cell;
  const parts: RichText[] = [
    good ? [{ commit: good.commit }, ' ', { time: timeOf(good), href: runPath(good.runId) }] : [],
    ...flags.flatMap((flag) => (flag === 'unknown-commit' ? [] : [[{ chip: FLAG_WORDS[flag] }]])),
    main?.unmerged ? [{ muted: UNMERGED_WORDS }] : [],
    latest && !['ok', 'unknown'].includes(state)
      ? [{ muted: `${good ? 'then ' : ''}${shortCommit(latest.commit)}` }]
      : [],
    state === 'ok' ? [] : [{ status: state, href: latest && state !== 'unknown' ? runPath(latest.runId) : undefined }],
  ];
  return parts.filter(({ length }) => length).flatMap((part, n) => (n ? [' ', ...part] : part));
}

function commitText(info: CommitInfo): RichText {
  const { sha, subject, links, risk, author, committedAt } = info;
  const title = links ? { href: links.pullRequest ?? links.commit, label: subject } : subject;
  return [
    { commit: sha, info },
    ' ',
    title,
    { muted: ` · ${risk ? `risk: ${risk} · ` : ''}${author} · ` },
    { time: committedAt },
  ];
}

function titled(title: string, items: Item[]): (Block | null)[] {
  return items.length ? [paragraph([{ strong: title }]), list(items)] : [];
}

function commitItems(commits: CommitInfo[]): Item[] {
  const more = commits.length - MOST_COMMITS;
  const items = commits.slice(0, MOST_COMMITS).map((info) => ({ text: commitText(info) }));
  return more > 0 ? [...items, { text: [{ muted: `and ${counted(more, 'older one')}` }] }] : items;
}

/** One module that needs a look: what differs, and how to check it. */
function moduleSection(one: ModuleComparison, { from, to }: Comparison): Block {
  const { module, agreement, commits, extraCommits, files, command, words } = one;
  const verdict = agreement === 'differs' ? { chip: words.verdict } : words.verdict;
  // A side that is named by its hash needs no name beside that hash.
  const sideText = (name: string, version: ModuleVersion | null): RichText =>
    version?.commit?.startsWith(name) ? versionText(version) : [{ strong: name }, ' ', ...versionText(version)];
  const sides = [' ', ...sideText(from.name, one.from), ' · ', ...sideText(to.name, one.to)];
  return section(
    { title: module, aside: [verdict, ...sides] },
    paragraph(words.explanation && withCommands(words.explanation)),
    ...titled(words.titles.commits, commitItems(commits)),
    ...titled(words.titles.extraCommits, commitItems(extraCommits)),
    ...titled(
      words.titles.keys,
      words.keys.map((code) => ({ text: [{ code }] })),
    ),
    section(
      {
        title: 'Check it in a clone',
        folded: true,
        aside: files.length ? [counted(files.length, 'file differs', 'files differ')] : undefined,
      },
      paragraph(listed(files, MOST_FILES), 'quiet'),
      paragraph(words.tooling, 'quiet'),
      command && { kind: 'commands', changeCluster: false, steps: [{ line: command }] },
    ),
  );
}

function restSection(rest: ModuleComparison[], { from, to }: Comparison, title: string): Block {
  const side = (version: ModuleVersion | null): Field => ({
    ...field(versionText(version)),
    dated: version?.cell?.state === 'unknown',
  });
  const rows = rest.map((one) => {
    const { module, agreement, words } = one;
    const href = withQuery('/compare', { from: from.id, to: to.id, module });
    const verdict = { mark: MARKS[agreement], ...field([{ href, label: words.verdict }]) };
    return { fields: [field([{ href: modulePath(module), label: module }]), verdict, side(one.from), side(one.to)] };
  });
  return section(
    { title, aside: ['Last good commit, and when it was deployed'] },
    {
      kind: 'table',
      label: 'Modules side by side',
      columns: ['Module', 'How they compare', from.name, `${to.name} (baseline)`],
      rows,
    },
  );
}

function comparisonSheet(comparison: Comparison | null, moment: FleetMoment): Sheet {
  if (!comparison) throw notFound(TWO_SIDES);
  const { from, to, modules } = comparison;
  requireFound(from, to);
  const hashes = (commits: CommitInfo[]): string => commits.map(({ sha }) => sha).join(' ');
  const columns: Columns<ModuleComparison> = {
    as_of: () => isoTime(moment.asOf),
    from: () => from.id,
    to: () => to.id,
    module: ({ module }) => module,
    drift: ({ drift }) => drift,
    from_commit: (one) => one.from?.commit,
    to_commit: (one) => one.to?.commit,
    commits: ({ commits }) => hashes(commits),
    extra_commits: ({ extraCommits }) => hashes(extraCommits),
    keys: ({ words }) => words.keys.join('; '),
    why: ({ why }) => why,
  };
  return sheetOf(columns, [modules]);
}

function sidesIn({ from, to }: { from?: string; to?: string }, moment: FleetMoment): ClusterState[] {
  return [from, to].flatMap((name) => moment.state(name ?? '') ?? []);
}

function freshnessWarning(cluster: ClusterState, moment: FleetMoment): string | null {
  const { id, observedAt, reason } = cluster;
  if (observedAt === null) return `${id}: ${reason ?? 'it has never been read.'}`;
  return isDated(cluster, moment) ? `${id} is as it was at ${formatUtc(observedAt)}.` : null;
}

export function comparePage(needs: CompareNeeds): Page {
  return definePage({
    name: 'compare',
    path: '/compare',
    summary: 'What one cluster or commit has that another lacks',
    query: compareQuery.partial(),
    filters: {
      from: { label: 'Cluster', control: 'select', words: null },
      to: { label: 'Against', control: 'select', words: null },
      module: { control: 'hidden', words: null },
    },
    command: {
      arguments: ['<from>', '<to>'],
      logOnly: true,
      needs: (query, moment) => sidesIn(query, moment).map(({ id }) => id),
      // The JSON has no place to say how old a side is.
      outcome: (query, moment) => ({
        warnings: [
          ...sidesIn(query, moment).map((one) => freshnessWarning(one, moment)),
          needs.repository.status.note,
        ].flatMap((note) => note ?? []),
      }),
    },
    sheet: (query, { moment }) => comparisonSheet(comparisonOf(needs, query, moment), moment),
    document(query, { moment }) {
      const comparison = comparisonOf(needs, query, moment);
      if (!comparison) {
        const lead = ['Add another to the clusters file, or its dump to the dumps folder.'];
        return { title: 'Compare', heading: 'It takes two clusters to compare.', lead, blocks: [], missing: TWO_SIDES };
      }
      const { from, to, headline, detail, modules, mainNote } = comparison;
      const open = new Set([
        ...modules.filter(({ module }) => module === query.module),
        ...modules.filter(({ agreement, drift }) => agreement === 'differs' && drift !== 'different'),
        ...modules.filter(({ agreement }) => agreement === 'unknown' && wereRead(from, to)),
      ]);
      const rest = modules
        .filter((one) => !open.has(one))
        .sort((a, b) => Number(b.agreement === 'differs') - Number(a.agreement === 'differs'));
      const ids = moment.fleet().clusters.map(({ id }) => id);
      const options = moment.main && !ids.includes(MAIN) ? [MAIN, ...ids] : ids;
      const clusters = [...new Set([from, to].flatMap(({ cluster }) => cluster ?? []))];
      const missing = from.missing ?? to.missing ?? undefined;
      const { note, state } = needs.repository.status;
      const needsGit = state === 'none' && 'Two commits may hold the very same module, and only git can tell. ';
      return {
        title: `${from.name} against ${to.name}`,
        heading: headline,
        lead: withCommands(detail),
        missing,
        pinned: { from: from.id, to: to.id },
        filters: {
          from: { options, none: query.from ? 'Choose for me' : from.id },
          to: { options, none: query.to ? 'Choose for me' : to.id },
        },
        shortcuts: [{ label: 'Swap', change: { from: to.id, to: from.id } }],
        links:
          from.cluster && to.commit
            ? [{ href: withQuery('/plan', { ref: to.id, cluster: from.id }), label: 'Plan this deploy' }]
            : [],
        blocks: blocksOf(
          ...[from, to].map(({ name, commit }) =>
            paragraph(
              commit && name !== MAIN && [name === shortCommit(commit.sha) ? '' : `${name} is `, ...commitText(commit)],
            ),
          ),
          paragraph(!missing && note && withCommands((needsGit || '') + note), 'caveat'),
          ...[...open].map((one) => moduleSection(one, comparison)),
          restSection(rest, comparison, open.size > 0 ? 'The other modules' : 'Modules'),
        ),
        unseen: unseenOf(clusters, moment),
        notes: [mainNote],
      };
    },
  });
}
