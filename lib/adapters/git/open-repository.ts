import { messageOf } from '@/lib/core/errors/errors';
import { listedModules } from '@/lib/core/git/config-keys';
import { GitFacts, type RuleSettings } from '@/lib/core/git/git-facts';
import { GitReader } from '@/lib/core/git/git-reader';
import type { Refs } from '@/lib/core/git/git-source';
import type { Background } from '@/lib/core/git/questions';
import type { CommitInfo, ModuleDrift } from '@/lib/core/git/repo-facts';
import type { Repository, RepositoryStatus } from '@/lib/core/git/repository';
import type { Seconds } from '@/lib/core/time/time';
import { findSource, type Whereabouts } from './find-source';

type RepoConfiguration = RuleSettings & { files: string[] };

export interface RepositoryOptions {
  /** `--repo` */
  directory?: string;
  configuration: () => RepoConfiguration;
  /** In place of looking for a clone. */
  findSource?: typeof findSource;
  onChange: () => void;
}

const LOOK_EVERY_MS = 5000;
/** A failure that no fetch caused, such as a git that timed out, is tried again after this many looks. */
const LOOKS_PER_RETRY = 12;
/** Answers come in bursts; pages are told once for each. */
const GATHER_MS = 20;

/** Returns at once, and opens the clone in the background. It keeps looking, so a clone may appear or be fixed later. */
export function openRepository(options: RepositoryOptions): Repository {
  return new LiveRepository(options);
}

class LiveRepository implements Repository, Background {
  status: RepositoryStatus = { state: 'opening', note: null };
  private opened: { facts: GitFacts; whereabouts: string; configuration: RepoConfiguration } | null = null;
  private answers = 0;
  private looks = 0;
  private lastLook = Promise.resolve();
  private readonly work = new Set<Promise<unknown>>();
  private readonly closing = new AbortController();
  private lookTimer: NodeJS.Timeout | undefined;
  private gatherTimer: NodeJS.Timeout | undefined;

  constructor(private readonly options: RepositoryOptions) {
    this.track(this.refresh());
  }

  get facts(): GitFacts | null {
    const { opened } = this;
    if (!opened) return null;
    const configuration = this.options.configuration();
    if (configuration !== opened.configuration) {
      opened.configuration = configuration;
      opened.facts.configure(configuration);
      this.answered();
    }
    return opened.facts;
  }

  get version(): number {
    return this.answers;
  }

  get busy(): boolean {
    return this.work.size > 0;
  }

  drift(cluster: string, module: string, commit: string, baselineCommit: string): ModuleDrift | null {
    return this.facts?.drift(cluster, module, commit, baselineCommit) ?? null;
  }

  isAncestor(older: string, newer: string): boolean | null {
    const answer = this.facts?.isAncestor(older, newer);
    return answer?.state === 'known' ? answer.value : null;
  }

  isListed(cluster: string, module: string, commit: string): boolean | null {
    const { facts } = this;
    const config = facts?.config(commit);
    if (!facts || config?.state !== 'known') return null;
    return listedModules(config.value, facts.namesOf(cluster))?.includes(module) ?? null;
  }

  isOnMain(commit: string, at?: Seconds | null): boolean | null {
    const { facts } = this;
    const answer = facts?.commit(commit);
    return facts && answer?.state === 'known' ? facts.isOnMain(answer.value, at) : null;
  }

  main(at: Seconds | null): CommitInfo | null {
    const { facts } = this;
    const tip = facts?.main(at);
    return facts && tip ? facts.info(tip) : null;
  }

  describe(commit: string): CommitInfo | null {
    const { facts } = this;
    const answer = facts?.commit(commit);
    return facts && answer?.state === 'known' ? facts.info(answer.value) : null;
  }

  changesBetween(cluster: string, module: string, fromCommit: string, toCommit: string): CommitInfo[] | null {
    const { facts } = this;
    if (!facts || facts.drift(cluster, module, fromCommit, toCommit)?.drift === 'unknown') return null;
    const answer = facts.commitsBetween(cluster, module, fromCommit, toCommit);
    return answer.state === 'known' ? answer.value.lacking.map((commit) => facts.info(commit)) : null;
  }

  async settled(): Promise<void> {
    while (this.busy) await Promise.all(this.work);
  }

  refresh(): Promise<void> {
    this.lastLook = this.lastLook.then(async () => {
      clearTimeout(this.lookTimer);
      if (this.closing.signal.aborted) return;
      await this.look().catch((error: unknown) => {
        const note = `The clone can't be read: ${messageOf(error)}. Check it with \`git fsck\`, or clone it again.`;
        this.report({ state: 'broken', note });
      });
      // Starting git holds a large process up, so where there is no clone it is seldom asked.
      const pause = LOOK_EVERY_MS * (this.status.state === 'none' ? LOOKS_PER_RETRY : 1);
      if (!this.closing.signal.aborted) this.lookTimer = setTimeout(() => void this.refresh(), pause).unref();
    });
    return this.lastLook;
  }

  close(): void {
    this.closing.abort();
    clearTimeout(this.lookTimer);
    clearTimeout(this.gatherTimer);
  }

  track(work: Promise<unknown>): void {
    const tracked = work.finally(() => {
      this.work.delete(tracked);
      // A page may be saying that git is still at work.
      if (!this.busy) this.announce();
    });
    this.work.add(tracked);
  }

  answered(): void {
    this.answers++;
    this.announce();
  }

  private announce(): void {
    if (this.closing.signal.aborted) return;
    this.gatherTimer ??= setTimeout(() => {
      this.gatherTimer = undefined;
      this.options.onChange();
    }, GATHER_MS).unref();
  }

  private async look(): Promise<void> {
    const { facts, opened } = this;
    const whereabouts = this.whereabouts();
    if (!facts || JSON.stringify(whereabouts) !== opened?.whereabouts) return this.open(whereabouts);
    const { reader } = facts;
    const refs = await reader.source.refs().catch(() => null);
    // A clone that was replaced, or deepened, has another history than the one in memory.
    if (!refs || String(refs.cutOff) !== String(reader.refs.cutOff)) return this.open(whereabouts);
    const hasMoved = refs.stamp !== reader.refs.stamp;
    if (hasMoved) {
      await reader.takeIn(refs);
      this.status = { state: 'ready', note: caveatOf(refs, whereabouts) };
      this.answered();
    }
    if (hasMoved || ++this.looks % LOOKS_PER_RETRY === 0) facts.review();
  }

  private async open(whereabouts: Whereabouts): Promise<void> {
    const found = await (this.options.findSource ?? findSource)(whereabouts, this.closing.signal);
    if (!('source' in found)) return this.report(found);
    const reader = await GitReader.open(found.source);
    const configuration = this.options.configuration();
    const facts = new GitFacts(reader, configuration, this);
    this.opened = { facts, whereabouts: JSON.stringify(whereabouts), configuration };
    this.status = { state: 'ready', note: caveatOf(reader.refs, whereabouts) };
    this.answered();
  }

  private report(status: RepositoryStatus): void {
    this.opened = null;
    if (status.state === this.status.state && status.note === this.status.note) return;
    this.status = status;
    this.answered();
  }

  private whereabouts(): Whereabouts {
    const { files, settings } = this.options.configuration();
    return { directory: this.options.directory ?? null, file: files[0] ?? null, settings: settings.repository };
  }
}

function caveatOf({ cutOff, main }: Refs, { settings }: Whereabouts): string | null {
  const caveats = [
    cutOff.length > 0 && 'The clone is shallow, so older commits are unknown. Run `git fetch --unshallow` in it.',
    main.length === 0 &&
      `The clone has no branch ${settings.mainBranch ?? 'main or master'}. Fetch it, or set dashboard.repository.mainBranch.`,
  ];
  return caveats.filter(Boolean).join(' ') || null;
}
