import type { Run } from '@/lib/core/audit-log/run';
import type { Cell, ClusterState, InFlight } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { stepsAhead } from '@/lib/core/fleet/on-its-way';
import { isSameCommit } from '@/lib/core/git/commit';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { runPath } from '@/lib/core/pages/links';
import type { RichText } from '@/lib/core/document/rich-text';
import { listed } from '@/lib/core/text/words';

interface Warning {
  text: RichText;
  href?: string;
}

/** One line for the open failures elsewhere, at this deploy's commit, of a step that it has yet to pass. */
function failedAhead(run: Run, ahead: string[], moment: FleetMoment): Warning[] {
  const failures = moment
    .fleet()
    .clusters.flatMap(({ id, failures }) => (id === run.cluster ? [] : failures))
    .filter(({ step, commit }) => ahead.includes(step) && isSameCommit(commit, run.commit))
    .sort((a, b) => ahead.indexOf(a.step) - ahead.indexOf(b.step) || b.at - a.at);
  const [next] = failures;
  if (!next) return [];
  const where = listed(
    failures.flatMap(({ step, run }) => (step === next.step ? run.cluster : [])),
    2,
  );
  const text = ['Ahead: ', { strong: next.step }, `, which failed on ${where}.`];
  return [{ text, href: runPath(next.run.id) }];
}

/** What the repository can't vouch for gets no `will-overwrite`, and must not pass for safe. */
function uncheckedAhead(run: Run, cells: Cell[], repo: RepoFacts | null): Warning[] {
  const modules = cells.flatMap(({ cluster, module, good, flags }) => {
    const isSpecial = flags.includes('off-main') || flags.includes('rollback');
    if (!good || !isSpecial || isSameCommit(good.commit, run.commit)) return [];
    return (repo?.drift(cluster, module, good.commit, run.commit)?.drift ?? 'unknown') === 'unknown' ? module : [];
  });
  if (!modules.length) return [];
  const why = repo?.describe(run.commit) ? 'not in the clone' : 'needs the repository';
  return [{ text: [`May overwrite a fix to ${listed(modules, 2)} (${why}).`] }];
}

/** What a running deploy's card says of the steps that are still to come. */
export function warningsAhead(
  flight: InFlight,
  cluster: ClusterState,
  moment: FleetMoment,
  repo: RepoFacts | null,
): Warning[] {
  const { run } = flight;
  const ahead = stepsAhead(flight, moment.modules(cluster.id));
  const cells = run.kind === 'deploy' ? cluster.cells.filter(({ module }) => ahead.includes(module)) : [];
  return [...failedAhead(run, ahead, moment), ...uncheckedAhead(run, cells, repo)];
}
