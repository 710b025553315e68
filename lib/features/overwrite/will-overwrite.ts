import type { Run } from '@/lib/core/audit-log/run';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import type { Cell, Finding } from '@/lib/core/fleet/fleet';
import { stepsAhead } from '@/lib/core/fleet/on-its-way';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import type { Commit } from '@/lib/core/git/git-source';
import type { Repository } from '@/lib/core/git/repository';
import { type Loss, lossOn } from '@/lib/core/plan/losses';
import { counted, listed } from '@/lib/core/text/words';

function named([first, ...others]: Commit[]): string {
  return `"${first?.subject}"${others.length ? ` and ${counted(others.length, 'more commit')}` : ''}`;
}

function lossWords({ module, good }: Cell, { kind, commits }: Loss): string {
  const held = shortCommit(good?.commit ?? '');
  return kind === 'hotfix'
    ? `overwrite the hotfix of ${module} (${held}), since it lacks ${named(commits)}`
    : `undo the rollback of ${module} to ${held}, and bring back ${named(commits)}`;
}

function findingOf(run: Run, losses: { module: string; text: string }[]): Finding {
  const modules = losses.map(({ module }) => module);
  const [first, second] = losses.map(({ text }) => text);
  const message = [
    `The full deploy of ${shortCommit(run.commit)} will ${first}.`,
    ...(second ? [`It will also ${second}.`] : []),
    ...(modules.length > 2 ? [`The same goes for ${listed(modules.slice(2), 4)}.`] : []),
    'Unless that is meant, cancel it.',
  ].join(' ');
  const { cluster, startedAt: at, id: runId } = run;
  return { kind: 'will-overwrite', cluster, message, urgent: true, modules, at, runId };
}

/** A full deploy is on its way to a hotfix that its commit lacks, or to a rollback that it would undo. */
export function willOverwriteRule(repository: Pick<Repository, 'facts'>): FindingRule {
  return {
    kind: 'will-overwrite',
    witness: 'git',
    check(cluster, fleet) {
      const [{ facts }, history] = [repository, fleet.history(cluster.id)];
      const standing = fleet.standing(cluster, 'will-overwrite');
      if ((!facts && !standing) || !history || cluster.observedAt === null) return null;
      const flight = cluster.inFlight.find(({ run, state }) => run.kind === 'deploy' && state === 'running');
      if (!flight) return { finding: null };
      const { commit } = flight.run;
      const ahead = stepsAhead(flight, fleet.modules(cluster.id));
      const answers = cluster.cells.flatMap((cell) => {
        const { module, good } = cell;
        if (!good || !ahead.includes(module) || isSameCommit(good.commit, commit)) return [];
        return { module, cell, loss: lossOn({ facts, fleet }, cell, commit) };
      });
      const losses = answers.flatMap(({ module, cell, loss }) =>
        loss.state === 'known' && loss.value ? { module, text: lossWords(cell, loss.value) } : [],
      );
      const notSeen = answers.flatMap(({ module, loss }) => (loss.state === 'known' ? [] : module));
      if (losses.length) return { finding: findingOf(flight.run, losses), notSeen };
      const hasPassed =
        standing && (standing.at !== flight.run.startedAt || !standing.modules.some((one) => notSeen.includes(one)));
      return { finding: null, notSeen: hasPassed ? [] : notSeen };
    },
  };
}
