import { remember } from '@/lib/core/collections/remember';
import { type Answer, known, PENDING, unknown } from './answer';
import { type CommitNode, descendsFrom, isAncestor } from './commit-graph';
import { pullRequestOf } from './forge';
import type { GitFacts } from './git-facts';
import type { Difference } from './module-inputs';
import {
  type FixPresence,
  fixPresenceOf,
  type FixVerdict,
  isHeld,
  isUntouched,
  revertedBySubject,
} from './fix-presence';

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
    readonly facts: GitFacts,
    readonly fix: CommitNode,
    readonly change: Difference,
  ) {
    this.descends = descendsFrom(fix);
    this.isReverted = revertedBySubject(facts.graph, fix);
    this.twins = facts.graph
      .ofPullRequest(pullRequestOf(fix.subject) ?? -1)
      .filter((commit) => commit !== fix)
      .map((commit) => ({ sha: commit.sha, reaches: descendsFrom(commit) }));
  }

  touches(cluster: string, module: string): boolean {
    return this.names(this.change, cluster, module).length > 0;
  }

  /** Whether the change came with that version. Later edits don't count here; `verdict` looks at those. */
  presence(cluster: string, module: string, hash: string): Answer<FixPresence> {
    const found = this.facts.commit(hash);
    if (found.state !== 'known') return found;
    const version = found.value;
    const { facts, fix } = this;
    const [parent] = fix.parents;
    const answers = [
      facts.difference(fix.sha, version.sha),
      parent === undefined ? known(this.change) : facts.difference(parent, version.sha),
      ...this.twins.filter(({ reaches }) => reaches(version)).map(({ sha }) => facts.difference(fix.sha, sha)),
    ];
    const differences = answers.flatMap((answer) => (answer.state === 'known' ? [answer.value] : []));
    if (differences.length < answers.length) return answers.find((answer) => answer.state === 'unknown') ?? PENDING;

    const [sinceFix = [], sinceParent = [], ...sinceTwins] = differences.map((one) => this.names(one, cluster, module));
    const touched = this.names(this.change, cluster, module);
    const touchesKeys = facts.inputs.keys(this.change, module, facts.namesOf(cluster)).length > 0;
    const problem = differences.map((one) => facts.inputs.problem(one)).find(Boolean);
    if (touchesKeys && problem) return unknown(problem);
    const presence = fixPresenceOf({
      touched,
      sinceFix,
      sinceParent,
      descends: this.descends(version),
      precedes: () => this.ancestry(version, fix) === true,
      descendsFromTwin: sinceTwins.some((changed) => isUntouched(touched, changed)),
      revertedBySubject: this.isReverted(version),
    });
    const isShallow = facts.reader.refs.cutOff.length > 0;
    return presence === 'lacks' && isShallow && this.ancestry(fix, version) === null
      ? unknown(CUT_OFF)
      : known(presence);
  }

  verdict(cluster: string, module: string, hash: string): Answer<FixVerdict> {
    const { facts, fix } = this;
    const [presence, version] = [this.presence(cluster, module, hash), facts.commit(hash)];
    if (presence.state !== 'known' || !isHeld(presence.value) || version.state !== 'known') return presence;
    const since = facts.difference(fix.sha, version.value.sha);
    if (since.state !== 'known') return since;
    const touched = this.names(this.change, cluster, module);
    if (isUntouched(touched, this.names(since.value, cluster, module))) return presence;
    const files = facts.editedFiles(fix.sha, version.value.sha);
    if (files.state !== 'known') return files;
    const edited = this.names({ files: files.value, config: since.value.config }, cluster, module);
    return isUntouched(touched, edited) ? presence : known('edited');
  }

  /** For earlier versions. An old fix has thousands of them, so ancestry settles those that it can. Null: not known. */
  held(cluster: string, module: string, hash: string): boolean | null {
    const found = this.facts.commit(hash);
    if (found.state !== 'known') return null;
    const version = found.value;
    if (this.descends(version) && !this.isReverted(version)) return true;
    if (this.ancestry(version, this.fix) && !this.twins.some(({ reaches }) => reaches(version))) return false;
    const presence = this.presence(cluster, module, hash);
    return presence.state === 'known' ? isHeld(presence.value) : null;
  }

  /** Whether a version descends from the commit, whatever has become of its change. Null: not known. */
  isUnder(hash: string): boolean | null {
    const found = this.facts.commit(hash);
    return found.state === 'known' ? this.descends(found.value) : null;
  }

  private ancestry(older: CommitNode, newer: CommitNode): boolean | null {
    return remember(this.ancestries, older.sha + newer.sha, () => isAncestor(older, newer));
  }

  private names(difference: Difference, cluster: string, module: string): string[] {
    return this.facts.inputs.names(difference, module, this.facts.namesOf(cluster));
  }
}

export function tracerOf(facts: GitFacts, hash: string): Answer<FixTracer> {
  const [commit, change] = [facts.commit(hash), facts.change(hash)];
  if (commit.state !== 'known') return commit;
  if (change.state !== 'known') return change;
  return known(new FixTracer(facts, commit.value, change.value.differences[0] ?? { files: [], config: null }));
}
