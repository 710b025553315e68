import { onTestFinished } from 'vitest';
import { startGitHub } from '@/e2e/harness/github-stand-in';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import { GitHubSource } from './github-source';
import { githubSettings } from './settings';

export const SHA = 'a1b2c3d4'.repeat(5);
export const [UW1, UE2, UE1] = ['uw1', 'ue2', 'ue1'].map((region) => `meta-prod-aws-${region}`);

/** A stand-in and sources that read it, on a clock that only the test and `follow` move. */
export async function githubStage(archive = null) {
  const stage = { now: Date.parse('2026-08-21T23:00:00Z') / 1000 };
  const clock = () => stage.now;
  const github = await startGitHub(clock);
  onTestFinished(() => github.close());
  const logs = new Map();
  const evidence = (kind) => logs.get(kind) ?? logs.set(kind, archive?.evidence(kind) ?? new EvidenceLog()).get(kind);

  function open({ env = github.env as object, deadlines = undefined, ...given } = {}) {
    const settings = githubSettings.parse({ ...github.settings, ...given });
    const source = new GitHubSource({ settings, env, evidence, now: clock, clock, deadlines, onChange() {} });
    onTestFinished(() => source.close());
    return source;
  }

  /** Polls as the server does, for so many seconds. */
  async function follow(source: GitHubSource, seconds = 1) {
    for (const end = stage.now + seconds; stage.now < end;) {
      const pause = await source.poll();
      stage.now += Math.ceil(pause);
    }
    return source;
  }

  const archived = () => JSON.stringify([...logs.values()].map((log) => log.all()));
  return Object.assign(stage, { github, open, follow, archived, evidence });
}
