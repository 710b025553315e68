import { moduleFacts } from '@/lib/core/catalogue/catalogue';
import { plainText } from '@/lib/core/document/rich-text';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isKnownCommit } from '@/lib/core/git/commit';
import type { CommitChange } from '@/lib/core/git/commit-range';
import { withoutSecret } from '@/lib/core/git/config-keys';
import { MAIN, mainNote } from '@/lib/core/git/git-ref';
import { logCommand } from '@/lib/core/git/log-command';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { USUAL_FILE, USUAL_FOLDER } from '@/lib/core/git/settings';
import { changesOn, type ModuleChange, planningAt, type PlanSettings, whyAbsent } from '@/lib/core/plan/changes';
import type { Seconds } from '@/lib/core/time/time';
import { differenceWords, versionDifferences } from '@/lib/core/versions/differences';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { type CellPair, type ModuleContents, pairCells } from './comparison';
import { comparisonHeadline } from './headline';
import { type Party, partyOf } from './party';
import { type ComparisonWords, comparisonWords } from './words';

export interface CompareNeeds extends FleetNeeds {
  settings: () => PlanSettings;
  versions: FleetVersions;
}

export interface ModuleComparison extends ModuleContents {
  words: ComparisonWords;
}

export interface Comparison {
  from: Party;
  to: Party;
  headline: string;
  detail: string;
  modules: ModuleComparison[];
  /** How old main is, where that is a side. */
  mainNote: string | null;
}

export function compareClusters(needs: CompareNeeds, moment: FleetMoment, fromId: string, toId: string): Comparison {
  const { repository } = needs;
  const [from, to] = [partyOf(repository, moment, fromId), partyOf(repository, moment, toId)];
  const areFound = [from, to].every(({ cluster, commit }) => cluster ?? commit);
  const [host, ref] = [from.cluster ?? to.cluster, from.commit ?? to.commit];
  const absent = host && ref && whyAbsent(repository.facts, host.id, ref.sha);
  if (absent) {
    const detail = `${absent} If it had another name then, add that to its aliases.`;
    return {
      from,
      to,
      headline: `${from.name} can't be compared with ${to.name}.`,
      detail,
      modules: [],
      mainNote: null,
    };
  }
  const planning = planningAt(needs, moment);
  const changes = from.cluster && to.commit ? changesOn(planning, from.cluster, to.commit.sha) : [];
  const modules = (areFound ? pairCells(from, to, moment.fleet().clusters, repository) : [])
    .map((pair) => withContents(needs, pair))
    .map((module) => ({ ...module, words: comparisonWords(module, from, to, moment.asOf) }));
  const main = [from, to].find(({ id, commit }) => commit && id === MAIN)?.commit;
  const versions = to.commit ? imageSentence(changes) : versionsSentence(needs, moment, from, to);
  const awaitsGit = repository.busy && modules.some(({ drift }) => drift === 'different');
  const headline = awaitsGit
    ? { headline: `Asking git how ${from.name} stands to ${to.name}…`, detail: '' }
    : comparisonHeadline(from, to, modules, versions, changes);
  return { from, to, ...headline, modules, mainNote: main ? mainNote(main, moment) : null };
}

/** The runner image can change where no input does. */
function imageSentence(changes: ModuleChange[]): string {
  const image = changes.flatMap(({ versions }) => versions).find(({ isLocked }) => isLocked);
  return image ? `${image.label} would go from ${image.from} to ${image.to}.` : '';
}

/** One commit can give two clusters different versions, each by its own keys. */
function versionsSentence({ versions }: CompareNeeds, moment: FleetMoment, from: Party, to: Party): string {
  if (!from.cluster || !to.cluster) return '';
  const differences = versionDifferences(versions.of(from.cluster, moment), versions.of(to.cluster, moment));
  return differences.length ? `Versions differ: ${plainText(differenceWords(differences, to.name))}.` : '';
}

function withContents({ repository, settings: read }: CompareNeeds, pair: CellPair): ModuleContents {
  const { module, drift, clusters } = pair;
  const empty = { commits: [], extraCommits: [], waitingSince: null, files: [], keys: [], tooling: [], command: null };
  const [from, to] = [pair.from?.commit ?? '', pair.to?.commit ?? ''];
  if (drift === null || drift === 'same' || !isKnownCommit(from) || !isKnownCommit(to)) return { ...pair, ...empty };

  const { facts } = repository;
  const { modules, repository: settings } = read();
  const { folder = settings.folder ?? USUAL_FOLDER, configFile = USUAL_FILE } = facts?.reader.source ?? {};
  const command = (withConfig: boolean): string => {
    const paths = [...moduleFacts(module, modules).paths, ...(withConfig ? [configFile] : [])];
    return logCommand({ from, to, bothSides: drift !== 'behind', folder, paths, notInputs: settings.notInputs });
  };
  const range = facts?.range(from, to);
  if (!facts || range?.state !== 'known') return { ...pair, ...empty, command: command(true) };

  const { difference } = range.value;
  const between = clusters.map((cluster) => facts.commitsBetween(cluster, module, from, to));
  const commitsOn = (side: 'lacking' | 'extra', all: CommitChange[] = []): CommitInfo[] => {
    const found = new Set(between.flatMap((answer) => (answer.state === 'known' ? answer.value[side] : [])));
    return all.filter(({ commit }) => found.has(commit)).map(({ commit }) => facts.info(commit));
  };
  const { onlyTo, onlyFrom } = range.value.sides ?? {};
  const [commits, extraCommits] = [commitsOn('lacking', onlyTo), commitsOn('extra', onlyFrom)];
  const keys = facts.inputs.keys(difference, module, facts.namesOf(clusters[0] ?? ''));
  return {
    ...pair,
    commits,
    extraCommits,
    behind: commits.length,
    ahead: extraCommits.length,
    waitingSince: commits.reduce<Seconds | null>((oldest, one) => Math.min(oldest ?? Infinity, one.committedAt), null),
    files: facts.inputs.files(difference, module),
    keys: keys.map(withoutSecret),
    tooling: facts.inputs.tooling(difference, [module]),
    command: command(keys.length > 0),
  };
}
