import { isDated, isSeen } from '@/lib/core/catalogue/cluster';
import { groupBy } from '@/lib/core/collections/lists';
import type { Mark } from '@/lib/core/document/document';
import { type LinkSpan, type RichText, spansInWords } from '@/lib/core/document/rich-text';
import { differsFromMain } from '@/lib/core/fleet/drift';
import type { Cell, Fleet } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { MAIN } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { withQuery } from '@/lib/core/pages/links';
import { listed, spelled } from '@/lib/core/text/words';
import { formatAge } from '@/lib/core/time/time';
import { type VersionDifference, versionParity } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { againstStaging, type Standing } from './against-staging';
import { moduleOrder } from './grid';

export interface ParityNeeds {
  repository: Repository;
  versions: FleetVersions;
}

/** What the matrix says under a module's name. */
export interface RowVerdict {
  words: string;
  href: string;
  /** The answer itself names the module, and not only its remark. */
  named: boolean;
}

export type RowVerdicts = ReadonlyMap<string, RowVerdict>;

export interface Parity {
  mark: Mark;
  /** Whether prod matches staging, in one sentence that names every module in which it doesn't. */
  answer: RichText;
  /** What comes second: staging itself, main, and what couldn't be compared. */
  remark: RichText;
  verdicts: RowVerdicts;
}

type ModuleLink = LinkSpan & { module: string };

const distinct = (of: readonly { module: string; cluster: string }[], key: 'module' | 'cluster'): string[] => [
  ...new Set(of.map((one) => one[key])),
];

function comparison({ cluster, module, baseline }: Cell, to = baseline): string {
  return withQuery('/compare', { from: cluster, to: to === cluster ? MAIN : to, module });
}

/** One link for each module, in deploy order. Where the module itself differs, its versions are no news. */
function moduleLinks(cells: Cell[], versions: VersionDifference[], order: string[], to?: string): ModuleLink[] {
  const [byCell, byVersion] = [groupBy(cells, ({ module }) => module), groupBy(versions, ({ row }) => row.module)];
  return order.flatMap((module) => {
    const [cell] = byCell.get(module) ?? [];
    if (cell) return { module, label: module, href: comparison(cell, to) };
    const labels = [...new Set(byVersion.get(module)?.map(({ row }) => row.label))];
    if (!labels.length) return [];
    return { module, label: `${module} (${labels.join(', ')})`, href: withQuery('/versions', { module }) };
  });
}

const inWords = (links: LinkSpan[]): RichText => spansInWords(links.map(({ href, label }) => ({ href, label })));

function howItDiffers({ good, flags, drift, behind, ahead }: Cell): string {
  if (!good) return 'has no good deploy';
  if (flags.includes('rollback')) return 'was rolled back';
  if (flags.includes('off-main')) return 'runs a branch';
  if (drift === 'behind' && behind) return `is ${spelled(behind, 'commit')} behind`;
  if (drift === 'ahead' && ahead) return `is ${spelled(ahead, 'commit')} ahead`;
  return drift === 'different' ? 'is at another commit' : drift === 'diverged' ? 'has diverged' : `is ${drift}`;
}

/** `arc on prod-a`, `four modules on three clusters` */
function spread(cells: Cell[]): string {
  const [modules, clusters] = [distinct(cells, 'module'), distinct(cells, 'cluster')];
  if (modules.length === 2 && cells.length === 2 && clusters.length === 2)
    return cells.map((c) => spread([c])).join('; ');
  const where = clusters.length === 1 ? listed(clusters) : spelled(clusters.length, 'cluster');
  return `${modules.length > 3 ? spelled(modules.length, 'module') : listed(modules)} on ${where}`;
}

interface Found {
  differing: ModuleLink[];
  split: ModuleLink[];
  /** The modules that git is still comparing. */
  awaited: string[];
}

const awaitedWords = (modules: string[]): string =>
  modules.length > 3 ? spelled(modules.length, 'module') : listed(modules);

function answerOf(standing: Standing, { differing, split, awaited }: Found): Pick<Parity, 'mark' | 'answer'> {
  const [subject, reference] = standing.isStaged ? ['Prod', 'staging'] : ['The fleet', 'the baseline'];
  if (differing.length) {
    const [only, another] = standing.differing;
    const isOne = only && !another && differing.length === 1;
    // With no repository to ask, another commit may well hold the same module.
    const how = !isOne && standing.differing.some(({ drift }) => drift === 'different') ? ' by commit' : '';
    const detail = isOne ? `, which ${howItDiffers(only)} on ${only.cluster}` : '';
    return {
      mark: 'differs',
      answer: [`${subject} differs from ${reference}${how} in `, ...inWords(differing), `${detail}.`],
    };
  }
  if (split.length) {
    const how = standing.split.some(({ drift }) => drift === 'different') ? ' by commit' : '';
    return {
      mark: 'differs',
      answer: [`Prod matches only part of staging, which is split${how} in `, ...inWords(split), '.'],
    };
  }
  if (awaited.length) {
    return { mark: 'never', answer: [`No difference so far: git is still comparing ${awaitedWords(awaited)}.`] };
  }
  const isPartial = standing.unclear.length + standing.unread.length > 0;
  const scope = isPartial ? ' wherever we can compare' : standing.alone.length ? ' in the modules that both run' : '';
  return { mark: 'ok', answer: [`${subject} matches ${reference}${scope}.`] };
}

/** Prod is deployed from main, so this also speaks for the modules that have no staging. */
function againstMain(fleet: Fleet, order: string[], named: ModuleLink[]): { words: RichText; unclear: Cell[] } {
  const prod = fleet.clusters.filter(({ environment }) => environment === 'prod');
  const seen = (prod.length ? prod : fleet.clusters).filter((cluster) => isSeen(cluster, fleet));
  const cells = seen.flatMap((cluster) => cluster.cells).filter(({ state }) => state !== 'removed');
  if (!fleet.main || !cells.some(({ main }) => main)) return { words: [], unclear: [] };
  const isClear = ({ state, main }: Cell): boolean => state !== 'unknown' && main?.drift !== 'unknown';
  const unclear = cells.filter((cell) => !isClear(cell));
  const differing = cells.filter((cell) => isClear(cell) && (!cell.good || differsFromMain(cell)));
  const all = moduleLinks(differing, [], order, MAIN);
  const tip: RichText = [
    'main (',
    { commit: fleet.main.sha },
    `, ${formatAge(fleet.main.committedAt, fleet.asOf)} old)`,
  ];
  if (!all.length) {
    const isOpen = unclear.length === cells.length || cells.some(({ main }) => main?.drift === 'different');
    return {
      words: isOpen ? [] : [unclear.length ? 'No difference found from ' : 'Up to date with ', ...tip, '.'],
      unclear,
    };
  }
  const further = all.filter(({ module }) => !named.some((one) => one.module === module));
  const repeats = named.length > 0 && all.length - further.length === named.length;
  const these = named.length > 1 ? 'the same modules' : 'the same module';
  const names = repeats ? [these, ...(further.length ? [', and in ', ...inWords(further)] : [])] : inWords(all);
  const how = differing.every(({ main }) => !main || main.drift === 'behind') ? 'Behind ' : 'Differs from ';
  return { words: [how, ...tip, ' in ', ...names, '.'], unclear };
}

function trialWords(trials: Cell[]): RichText {
  const links = [...groupBy(trials, ({ cluster }) => cluster)].map(([label, [cell]]) => ({
    label,
    href: comparison(cell),
  }));
  return links.length ? [...inWords(links), ` ${links.length > 1 ? 'are' : 'is'} trying a branch.`] : [];
}

function uncheckedWords(unclear: Cell[], unread: Standing['unread']): RichText {
  const clusters = [...groupBy(unread, ({ environment }) => environment)].map(([environment, { length }]) =>
    spelled(length, environment === 'other' ? 'cluster' : `${environment} cluster`),
  );
  const cells = [...new Map(unclear.map((cell) => [`${cell.cluster} ${cell.module}`, cell])).values()];
  const parts = [...clusters, ...(cells.length ? [spread(cells)] : [])];
  return parts.length ? [`Not compared: ${parts.join('; ')}.`] : [];
}

const sentences = (...all: RichText[]): RichText =>
  all.filter(({ length }) => length).flatMap((one, n) => (n ? [' ', ...one] : one));

/** How prod stands to staging and to main, whatever baseline the matrix was given. Only real differences count. */
export function parityOf(moment: FleetMoment, { repository, versions }: ParityNeeds): Parity {
  const fleet = moment.fleet();
  const order = moduleOrder(fleet.clusters);
  const standing = againstStaging(fleet, repository);
  const dated = fleet.clusters.filter((cluster) => isSeen(cluster, fleet) && isDated(cluster, fleet)).length;
  const age = dated ? [`That rests on older data for ${spelled(dated, 'cluster')}.`] : [];
  if (typeof standing === 'string') {
    const { words, unclear } = againstMain(fleet, order, []);
    const remark = sentences(words, uncheckedWords(unclear, []), age);
    return { mark: 'unknown', answer: [standing], remark, verdicts: new Map() };
  }

  const inVersions = versionParity(versions, moment);
  const differing = moduleLinks(standing.differing, inVersions.differences, order);
  const split = moduleLinks(standing.split, inVersions.split, order);
  const unanswered = [...inVersions.prod, ...inVersions.staging].filter(({ pending }) => pending);
  const awaited = distinct([...standing.pending, ...unanswered], 'module').filter((module) =>
    differing.every((one) => one.module !== module),
  );
  const main = againstMain(fleet, order, differing);
  const verdictsOf = (links: ModuleLink[], words: string, named: boolean): [string, RowVerdict][] =>
    links.map(({ module, label, href }) => [
      module,
      { words: label === module ? words : `${words}: version`, href, named },
    ]);
  return {
    ...answerOf(standing, { differing, split, awaited }),
    remark: sentences(
      awaited.length && differing.length + split.length ? [`Git is still comparing ${awaitedWords(awaited)}.`] : [],
      differing.length && split.length ? ['Staging is split in ', ...inWords(split), '.'] : [],
      trialWords(standing.trials),
      main.words,
      uncheckedWords([...standing.unclear, ...main.unclear], standing.unread),
      age,
    ),
    verdicts: new Map([
      ...verdictsOf(split, 'staging is split', !differing.length),
      ...verdictsOf(differing, standing.isStaged ? 'prod differs' : 'differs', true),
    ]),
  };
}
