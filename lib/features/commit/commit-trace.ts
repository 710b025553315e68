import type { Attempt, Run } from '@/lib/core/audit-log/run';
import { groupBy } from '@/lib/core/collections/lists';
import type { Answer } from '@/lib/core/git/answer';
import { shortCommit } from '@/lib/core/git/commit';
import { type FixVerdict, isHeld, isMissing } from '@/lib/core/git/fix-presence';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import { capitalized, listed, numberWord, spelled } from '@/lib/core/text/words';
import type { Seconds } from '@/lib/core/time/time';

/** The modules of one cluster whose last good version is the very commit. */
export interface Presence {
  cluster: string;
  modules: { module: string; since: Seconds; orEarlier: boolean; runId: string }[];
  /** The cluster's other modules. */
  others: string[];
}

export interface ReachCell {
  module: string;
  /** Of the last good version. */
  verdict: FixVerdict | 'unknown' | 'pending';
  /** The module needs a deploy there to get the change. */
  missing: boolean;
  why: string | null;
  commit: string | null;
  /** Since when it has held the change without a break, or if that was edited since, when it arrived. */
  since: Seconds | null;
  /** What it held before that can't be told. */
  orEarlier: boolean;
  /** The run that brought the change, else the last good one. */
  runId: string | null;
  /** A later attempt that hasn't completed, and that would have turned the verdict. */
  attempt: Pick<Attempt, 'status' | 'runId'> | null;
}

/** The modules whose inputs a commit changes, and which clusters hold that change. */
export interface Reach {
  modules: string[];
  /** Changed too, but part of no cluster. */
  unused: string[];
  /** The clusters that it adds to the clusters file. */
  added: { cluster: string; isBuilt: boolean }[];
  /** The modules that it puts into a cluster's list, or takes out. */
  switches: { cluster: string; module: string; on: boolean }[];
  tooling: string[];
  files: string[];
  /** Only those that it concerns, in promotion order. */
  clusters: { cluster: string; cells: ReachCell[] }[];
}

export interface CommitTrace {
  /** The whole hash, if the repository has it. */
  commit: string;
  info: CommitInfo | null;
  onMain: boolean | null;
  /** It was deployed from the merge queue, and main lacks it. */
  unmerged: boolean;
  running: Presence[];
  /** The clusters that have never been read. */
  unread: string[];
  runs: Run[];
  hasMoreRuns: boolean;
  reach: Answer<Reach>;
}

/** `turns hf-cache on for prod-a`, a clause for each set of clusters. */
function switchClauses(switches: Reach['switches']): string[] {
  const byModule = [...groupBy(switches, ({ module, on }) => `${on} ${module}`).values()].map((group) => {
    const where = group.map(({ cluster }) => cluster);
    return { module: group[0].module, words: `${group[0].on ? 'on' : 'off'} for ${listed(where, 3)}` };
  });
  return [...groupBy(byModule, ({ words }) => words)].map(([words, group]) => {
    const modules = group.map(({ module }) => module);
    return `turns ${listed(modules, 4)} ${words}`;
  });
}

export function traceHeadline({ commit, info, running, unread, runs, reach }: CommitTrace): {
  headline: string;
  detail: string;
} {
  const name = info?.pullRequest ? `#${info.pullRequest}` : shortCommit(commit);
  const where = listed(
    running.map(({ cluster }) => cluster),
    3,
  );
  const unseen = unread.length > 0 ? ` ${capitalized(spelled(unread.length, 'cluster'))} can't be read.` : '';
  const cells = reach.state === 'known' ? reach.value.clusters.flatMap((cluster) => cluster.cells) : [];
  if (reach.state !== 'known' || cells.some(({ verdict }) => verdict === 'pending')) {
    const hash = shortCommit(commit);
    if (running.length > 0) {
      return {
        headline: `${hash} is a last good version on ${spelled(running.length, 'cluster')}.`,
        detail: `On ${where}.${unseen}`,
      };
    }
    if (reach.state !== 'unknown') return { headline: `Looking for ${name} in the repository…`, detail: '' };
    if (runs.length === 0) return { headline: `Nothing is known of ${hash}.`, detail: '' };
    const headline = `No cluster${unseen && ' that can be read'} is running ${hash}.`;
    return { headline, detail: `A later commit may hold its change.${unseen}` };
  }

  const { clusters, modules, unused, switches } = reach.value;
  const { added } = reach.value;
  if (added.length > 0) {
    const ids = listed(
      added.map(({ cluster }) => cluster),
      3,
    );
    const [what, which] = added.length > 1 ? ['clusters', 'are'] : ['cluster', 'is'];
    const unbuilt = added.some(({ isBuilt }) => isBuilt) ? '' : `, which ${which} not built yet, as far as we can see`;
    const detail = modules.length > 0 ? `It also changes ${listed(modules, 5)}, as the table shows.` : '';
    return { headline: `${name} adds the ${what} ${ids}${unbuilt}.`, detail };
  }
  const turns = listed(switchClauses(switches), 3);
  if (clusters.length === 0 && turns) {
    const detail = switches.some(({ on }) => !on) ? 'No deploy removes a module: `just remove-module` does.' : '';
    return { headline: `${name} ${turns}.`, detail };
  }
  if (clusters.length === 0) {
    const detail =
      unused.length > 0
        ? `It changes ${listed(unused, 3)}, which no cluster has.`
        : 'There is nothing to deploy for it.';
    return {
      headline: `${name} changes no ${unused.length > 0 ? 'deployed ' : ''}module.`,
      detail: running.length > 0 ? `${detail} The commit itself is a last good version on ${where}.` : detail,
    };
  }
  const having = (test: (verdict: ReachCell['verdict']) => boolean): string[] =>
    clusters.filter((one) => one.cells.some(({ verdict }) => test(verdict))).map(({ cluster }) => cluster);
  const missing = having(isMissing);
  const doubted = having((verdict) => verdict === 'unknown').filter((cluster) => !missing.includes(cluster));
  const edited = having((verdict) => verdict === 'edited');
  const spared = clusters.filter((one) => one.cells.every(({ verdict }) => verdict === 'not-needed')).length;
  const whole = clusters.length - new Set([...missing, ...doubted, ...edited]).size - spared;
  const detail = [
    turns && `It ${turns}.`,
    `It changes ${listed(modules, 5)}.`,
    spared > 0 && `${capitalized(spelled(spared, "cluster doesn't", "clusters don't"))} need it.`,
    missing.length > 0 && missing.length < clusters.length && `It is missing from ${listed(missing, 3)}.`,
    edited.length > 0 && `On ${listed(edited, 3)}, a later commit changed the same lines, so it may no longer hold.`,
    doubted.length > 0 && `We can't tell for ${listed(doubted, 3)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  const say = (verdict: string): { headline: string; detail: string } => ({ headline: `${name} ${verdict}.`, detail });
  const nowhere = having(isHeld).length === 0;
  if (doubted.length === clusters.length) return say("can't be traced to any cluster");
  if (edited.length > 0 && (missing.length === 0 || whole === 0)) {
    const isEverywhere = missing.length + doubted.length + spared === 0;
    const arrived = clusters.length - missing.length - doubted.length - spared;
    const some = `${numberWord(arrived)} of the ${spelled(clusters.length - spared, 'cluster')} that it concerns`;
    if (arrived > 0) return say(`reached ${isEverywhere ? 'every cluster' : some}, and was edited since`);
    return say('is only partly deployed');
  }
  if (missing.length === 0 && spared > 0)
    return say(`is missing from no cluster${doubted.length > 0 ? ' that we can check' : ''}`);
  if (missing.length === 0) return say(doubted.length > 0 ? 'is on every cluster that we can check' : 'is everywhere');
  if (nowhere && having((verdict) => verdict === 'reverted').length > 0) return say('was reverted');
  if (nowhere) return say(doubted.length > 0 ? 'is on no cluster that we can check' : 'is not deployed anywhere');
  if (whole === 0) return say('is only partly deployed');
  return say(`is on ${numberWord(whole)} of the ${spelled(clusters.length - spared, 'cluster')} that it concerns`);
}
