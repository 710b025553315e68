import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Attempt, Run } from '@/lib/core/audit-log/run';
import { replacedBy } from '@/lib/core/fleet/cells';
import type { FindingRule } from '@/lib/core/fleet/finding-rule';
import type { Cell, Finding } from '@/lib/core/fleet/fleet';
import { stepsAhead } from '@/lib/core/fleet/on-its-way';
import { type Answer, known } from '@/lib/core/git/answer';
import { isSameCommit, shortCommit } from '@/lib/core/git/commit';
import { isHeld } from '@/lib/core/git/fix-presence';
import { tracerOf } from '@/lib/core/git/fix-tracer';
import type { GitFacts } from '@/lib/core/git/git-facts';
import type { Commit } from '@/lib/core/git/git-source';
import { lostHotfixes } from '@/lib/core/git/lost-hotfixes';
import type { Repository } from '@/lib/core/git/repository';
import { counted, listed } from '@/lib/core/text/words';

/** A cell that a running deploy is on its way to. */
interface Target {
  facts: GitFacts;
  history: DeployHistory;
  cell: Cell;
  good: Attempt;
  /** The deploy's. */
  commit: string;
}

/** The commits that a rollback took out, and that the deploy would bring back. One that main has reverted stays out. */
function returningCommits({ facts, history, cell, good, commit }: Target): Answer<Commit[]> {
  const replaced = replacedBy(good, history);
  const undone = replaced && facts.commitsBetween(cell.cluster, cell.module, good.commit, replaced.commit);
  if (undone?.state !== 'known') return undone ?? known([]);
  const returning: Commit[] = [];
  for (const one of undone.value.lacking) {
    const tracer = tracerOf(facts, one.sha);
    const presence = tracer.state === 'known' ? tracer.value.presence(cell.cluster, cell.module, commit) : tracer;
    if (presence.state !== 'known') return presence;
    if (isHeld(presence.value)) returning.push(one);
  }
  return known(returning);
}

function named([first, ...others]: Commit[]): string {
  return `"${first?.subject}"${others.length ? ` and ${counted(others.length, 'more commit')}` : ''}`;
}

/** What the deploy would do to the cell, in words; null if nothing that someone put there on purpose is lost. */
function lossOf(target: Target): Answer<string | null> {
  const { facts, history, cell, good, commit } = target;
  const held = shortCommit(good.commit);
  const isRollback = cell.flags.includes('rollback');
  // What a full deploy from main left is no hotfix: deploying an older commit over it is a rollback, and meant.
  const isHotfix = cell.flags.includes('off-main') || (!isRollback && history.run(good.runId)?.kind !== 'deploy');
  const lost = isHotfix ? lostHotfixes(facts, cell, good.commit, commit) : known([]);
  if (lost.state !== 'known') return lost;
  if (lost.value.length) {
    return known(`overwrite the hotfix of ${cell.module} (${held}), since it lacks ${named(lost.value)}`);
  }
  const returning = isRollback ? returningCommits(target) : known([]);
  if (returning.state !== 'known') return returning;
  const undo = `undo the rollback of ${cell.module} to ${held}, and bring back ${named(returning.value)}`;
  return known(returning.value.length ? undo : null);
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
        return { module, loss: facts && lossOf({ facts, history, cell, good, commit }) };
      });
      const losses = answers.flatMap(({ module, loss }) =>
        loss?.state === 'known' && loss.value ? { module, text: loss.value } : [],
      );
      const notSeen = answers.flatMap(({ module, loss }) => (loss?.state === 'known' ? [] : module));
      if (losses.length) return { finding: findingOf(flight.run, losses), notSeen };
      const hasPassed =
        standing && (standing.at !== flight.run.startedAt || !standing.modules.some((one) => notSeen.includes(one)));
      return { finding: null, notSeen: hasPassed ? [] : notSeen };
    },
  };
}
