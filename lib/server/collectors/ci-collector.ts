import type { Archive } from '@/lib/adapters/archive/archive';
import type { GitHubSource } from '@/lib/adapters/github/github-source';
import { type GitHubSettings, githubSettings, repositoryAt } from '@/lib/adapters/github/settings';
import type { CiJob } from '@/lib/core/audit-log/deploy-job';
import { CI_OFF, type CiSource, type CiStatus, faultNotice } from '@/lib/core/ci/job-source';
import { UsageError } from '@/lib/core/errors/errors';
import type { Repository } from '@/lib/core/git/repository';
import type { SourceNeeds } from '@/lib/server/sources';

const NO_REPOSITORY =
  "GitHub is turned on, but no clone's remote says which repository to read. " +
  'Name it, as in --github pytorch/ci-infra or dashboard.github.repository.';

/** Reads GitHub if the flag or the settings ask for it, and follows an edit of the settings. */
export class CiCollector implements CiSource {
  private source: GitHubSource | null = null;
  private chosen = 'null';
  private earlierVersions = 0;

  constructor(
    private readonly needs: SourceNeeds,
    private readonly archive: Archive | null,
    private readonly clone: Repository,
  ) {}

  get version(): number {
    return this.earlierVersions + (this.source ?? CI_OFF).version;
  }

  get status(): CiStatus {
    return (this.source ?? CI_OFF).status;
  }

  get jobs(): readonly CiJob[] {
    return (this.source ?? CI_OFF).jobs;
  }

  /** When serving it returns before GitHub has answered. */
  async configure(given: GitHubSettings | undefined): Promise<void> {
    const settings = await this.choose(given);
    if (JSON.stringify(settings) === this.chosen) return;
    this.chosen = JSON.stringify(settings);
    await this.close();
    // Octokit is loaded only where it is used.
    const module = settings && (await import('@/lib/adapters/github/github-source'));
    this.earlierVersions = this.version + 1;
    const { archive, needs } = this;
    const evidence = archive?.evidence.bind(archive);
    const onChange = (): void => this.announce();
    this.source = module && new module.GitHubSource({ settings, env: process.env, evidence, now: needs.now, onChange });
    this.announce();
    if (needs.serving) this.source?.follow();
    else await this.source?.readOnce();
  }

  async close(): Promise<void> {
    await this.source?.close();
  }

  private async choose(given: GitHubSettings | undefined): Promise<(GitHubSettings & { repository: string }) | null> {
    const { github } = this.needs.flags;
    if (github === false || (!github && !given)) return null;
    const settings = given ?? githubSettings.parse({});
    const repository = typeof github === 'string' ? github : (settings.repository ?? (await this.remote(settings)));
    if (!repository) throw new UsageError(NO_REPOSITORY);
    return { ...settings, repository };
  }

  private async remote({ apiUrl }: GitHubSettings): Promise<string | null> {
    await this.clone.settled();
    return repositoryAt(this.clone.facts?.reader.source.forgeUrl ?? null, apiUrl);
  }

  private announce(): void {
    this.needs.warnings.set('github', faultNotice(this.status));
    this.needs.onChange();
  }
}
