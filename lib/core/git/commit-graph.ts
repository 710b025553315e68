import type { Seconds } from '@/lib/core/time/time';
import { pullRequestOf } from './forge';
import type { Commit } from './git-source';

export interface CommitNode extends Commit {
  parentNodes: CommitNode[];
  /** Greater than that of each parent, so that a walk knows when to stop without trusting clocks. */
  generation: number;
  onMain: boolean;
  /** The tip of main whose first parents lead to it; null for a commit that was made on a branch. */
  trunk: string | null;
  /** When a merge brought it to main; null if it was made there, or isn't there. */
  mergedAt: Seconds | null;
  /** A shallow clone doesn't hold its parents. */
  cutOff: boolean;
}

/** The commits that only one of two commits reaches, newest first. */
export interface Divergence {
  onlyFrom: CommitNode[];
  onlyTo: CommitNode[];
}

const [FROM, TO, BOTH] = [1, 2, 3];

/** Every commit's parents, in memory: ancestry then costs no call to git. */
export class CommitGraph {
  private readonly nodes = new Map<string, CommitNode>();
  private readonly byPullRequest = new Map<number, CommitNode[]>();
  private readonly reverts: CommitNode[] = [];

  constructor(private readonly cutOff: ReadonlySet<string> = new Set()) {}

  get(sha: string): CommitNode | undefined {
    return this.nodes.get(sha);
  }

  all(): Iterable<CommitNode> {
    return this.nodes.values();
  }

  /** Parents must come before their children. */
  add(commits: readonly Commit[]): void {
    for (const { sha, parents, time, subject, author, risk, notes, proposedIn } of commits) {
      if (this.nodes.has(sha)) continue;
      const parentNodes = parents.flatMap((parent) => this.nodes.get(parent) ?? []);
      const generation = 1 + Math.max(0, ...parentNodes.map((parent) => parent.generation));
      const cutOff = this.cutOff.has(sha) || parentNodes.length < parents.length;
      const node = {
        sha,
        parents,
        time,
        subject,
        author,
        risk,
        notes,
        proposedIn,
        parentNodes,
        generation,
        onMain: false,
        trunk: null,
        mergedAt: null,
        cutOff,
      };
      this.nodes.set(sha, node);
      const number = pullRequestOf(subject) ?? proposedIn ?? null;
      if (number !== null) this.byPullRequest.set(number, [...this.ofPullRequest(number), node]);
      if (/^(Revert|Reapply) "/.test(subject)) this.reverts.push(node);
    }
  }

  markMain(tips: readonly string[]): void {
    for (const node of this.nodes.values()) [node.onMain, node.trunk, node.mergedAt] = [false, null, null];
    const trunk: CommitNode[] = [];
    for (const tip of tips) {
      for (let node = this.nodes.get(tip); node && !node.onMain; node = node.parentNodes[0]) {
        [node.onMain, node.trunk] = [true, tip];
        trunk.push(node);
      }
    }
    // The oldest merge goes first, so that each commit is dated by the first that reached it.
    for (const merge of trunk.sort((a, b) => a.generation - b.generation)) {
      const queue = merge.parentNodes.slice(1);
      for (let node = queue.pop(); node; node = queue.pop()) {
        if (node.onMain) continue;
        [node.onMain, node.mergedAt] = [true, merge.time];
        queue.push(...node.parentNodes);
      }
    }
  }

  /** A pull request has several commits when a merge queue tried it, or it was picked onto a branch. */
  ofPullRequest(number: number): readonly CommitNode[] {
    return this.byPullRequest.get(number) ?? [];
  }

  /** The commits whose subject says that they revert or reapply another. */
  revertsAndReapplies(): readonly CommitNode[] {
    return this.reverts;
  }
}

/** Walks down from both commits, highest generation first, until all that is left is shared. */
export function divergence(from: CommitNode, to: CommitNode): Divergence {
  const sides = new Map<CommitNode, number>();
  const waiting = new Map<number, CommitNode[]>();
  let unshared = 0;
  const reach = (node: CommitNode, side: number): void => {
    const before = sides.get(node) ?? 0;
    const after = before | side;
    sides.set(node, after);
    if (before === 0) waiting.set(node.generation, [...(waiting.get(node.generation) ?? []), node]);
    unshared += Number(after !== BOTH) - Number(before !== 0 && before !== BOTH);
  };
  reach(from, FROM);
  reach(to, TO);

  const found: Divergence = { onlyFrom: [], onlyTo: [] };
  for (let generation = Math.max(from.generation, to.generation); unshared > 0; generation--) {
    for (const node of waiting.get(generation) ?? []) {
      const side = sides.get(node) ?? BOTH;
      if (side !== BOTH) {
        unshared--;
        (side === FROM ? found.onlyFrom : found.onlyTo).push(node);
      }
      for (const parent of node.parentNodes) reach(parent, side);
    }
  }
  return found;
}

/** A test for "is, or descends from, `ancestor`" that visits no commit twice, however often it is used. */
export function descendsFrom(ancestor: CommitNode): (node: CommitNode) => boolean {
  const verdicts = new Map([[ancestor, true]]);
  const verdictOf = (node: CommitNode): boolean | undefined => {
    if (node.trunk !== null && node.trunk === ancestor.trunk) return node.generation >= ancestor.generation;
    return verdicts.get(node) ?? (node.generation <= ancestor.generation ? false : undefined);
  };

  return (start) => {
    const stack = [start];
    for (let node = stack.at(-1); node; node = stack.at(-1)) {
      if (verdictOf(node) === undefined) {
        const reached = node.parentNodes.some((parent) => verdictOf(parent));
        const open = reached ? undefined : node.parentNodes.find((parent) => verdictOf(parent) === undefined);
        if (open) {
          stack.push(open);
          continue;
        }
        verdicts.set(node, reached);
      }
      stack.pop();
    }
    return verdictOf(start) ?? false;
  };
}

/** Whether `older` is a proper ancestor of `newer`; null when the way between them may be cut off. */
export function isAncestor(older: CommitNode, newer: CommitNode): boolean | null {
  if (older.trunk !== null && older.trunk === newer.trunk) return older.generation < newer.generation;
  const { onlyFrom, onlyTo } = divergence(older, newer);
  if (onlyFrom.length === 0) return onlyTo.length > 0;
  return onlyTo.some((node) => node.cutOff) ? null : false;
}
