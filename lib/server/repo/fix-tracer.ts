import { type Answer, known, PENDING, unknown } from '@/lib/domain/repo/answer';
import { type CommitNode, descendsFrom, isAncestor } from '@/lib/domain/repo/commit-graph';
import { pullRequestOf } from '@/lib/domain/repo/forge';
import { type Holding, holdingOf, isHeld, isUntouched, revertedBySubject } from '@/lib/domain/repo/holding';
import type { Difference } from '@/lib/domain/repo/module-inputs';
import { remember } from '@/lib/domain/repo/remember';
import type { History } from './history';

const CUT_OFF = 'The shallow clone lacks the history between the two commits. Run `git fetch --unshallow` in it.';

type Test = (version: CommitNode) => boolean;

/** Tells which deployed versions hold one commit's change. */
export class FixTracer {
  private readonly descends: Test;
  private readonly isReverted: Test;
  private readonly ancestries = new Map<string, boolean | null>();
  private readonly twins: { sha: string; reaches: Test }[];

  /** `change` is against the first parent: for a merge, that is all that the pull request brought. */
  constructor(
    private readonly history: History,
    private readonly fix: CommitNode,
    private readonly change: Difference,
  ) {
    this.descends = descendsFrom(fix);
    this.isReverted = revertedBySubject(history.graph, fix);
    this.twins = history.graph
      .ofPullRequest(pullRequestOf(fix.subject) ?? -1)
      .filter((commit) => commit !== fix)
      .map((commit) => ({ sha: commit.sha, reaches: descendsFrom(commit) }));
  }

  touches(cluster: string, module: string): boolean {
    return this.names(this.change, cluster, module).length > 0;
  }

  holding(cluster: string, module: string, hash: string): Answer<Holding> {
    const found = this.history.commit(hash);
    if (found.state !== 'known') return found;
    const version = found.value;
    const { history, fix } = this;
    const [parent] = fix.parents;
    const answers = [
      history.difference(fix.sha, version.sha),
      parent === undefined ? known(this.change) : history.difference(parent, version.sha),
      ...this.twins.filter(({ reaches }) => reaches(version)).map(({ sha }) => history.difference(fix.sha, sha)),
    ];
    const differences = answers.flatMap((answer) => (answer.state === 'known' ? [answer.value] : []));
    if (differences.length < answers.length) return answers.find((answer) => answer.state === 'unknown') ?? PENDING;

    const [sinceFix = [], sinceParent = [], ...sinceTwins] = differences.map((one) => this.names(one, cluster, module));
    const touched = this.names(this.change, cluster, module);
    const touchesKeys = history.inputs.keys(this.change, module, history.namesOf(cluster)).length > 0;
    const problem = differences.map((one) => history.inputs.problem(one, module)).find(Boolean);
    if (touchesKeys && problem) return unknown(problem);
    const holding = holdingOf({
      touched,
      sinceFix,
      sinceParent,
      descends: this.descends(version),
      precedes: () => this.ancestry(version, fix) === true,
      descendsFromTwin: sinceTwins.some((changed) => isUntouched(touched, changed)),
      revertedBySubject: this.isReverted(version),
    });
    const isShallow = history.reader.refs.cutOff.length > 0;
    return holding === 'lacks' && isShallow && this.ancestry(fix, version) === null ? unknown(CUT_OFF) : known(holding);
  }

  /** For earlier versions. An old fix has thousands of them, so ancestry settles those that it can. */
  held(cluster: string, module: string, hash: string): boolean {
    const found = this.history.commit(hash);
    if (found.state !== 'known') return false;
    if (this.descends(found.value) && !this.isReverted(found.value)) return true;
    const holding = this.holding(cluster, module, hash);
    return holding.state === 'known' && isHeld(holding.value);
  }

  private ancestry(older: CommitNode, newer: CommitNode): boolean | null {
    return remember(this.ancestries, older.sha + newer.sha, () => isAncestor(older, newer));
  }

  private names(difference: Difference, cluster: string, module: string): string[] {
    return this.history.inputs.names(difference, module, this.history.namesOf(cluster));
  }
}
