import { subjectOf } from '@/lib/core/audit-log/run';
import { jobRunId } from '@/lib/core/audit-log/run-id';
import { compareText, groupBy } from '@/lib/core/collections/lists';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { matchingCommits } from './commits';
import { EXACT, INSIDE, LEAST_LETTERS, type Match, MATCH_KINDS, MOST_PER_KIND, rankerFor } from './match';
import { matchingNames } from './names';
import { type Terms, termsOf } from './terms';

export interface SearchNeeds extends FleetNeeds {
  versions: FleetVersions;
  /** Those whose name or a value of which fits, by that term. Null while the repository's history is being read. */
  settings: (fits: (term: string) => boolean) => { name: string; detail: string; term: string }[] | null;
}

/** By its id, or by that of the job or the workflow run that made it. */
function matchingRuns(moment: FleetMoment, { runId, ciId }: Terms): Match[] {
  const ofJobs = moment.known.flatMap((known) =>
    (ciId === null ? [] : moment.ci.jobsOf(known))
      .filter((job) => job.kind === 'deploy' && [job.id, job.runId].includes(ciId ?? NaN))
      .map((job) => jobRunId(known.memory.spec.id, job)),
  );
  return [...(runId ? [runId] : []), ...ofJobs]
    .flatMap((id) => moment.run(id) ?? [])
    .map((run) => {
      const name = `${subjectOf(run)} on ${run.cluster}`;
      return { kind: 'run', name, path: runPath(run.id), detail: run.status, lastDeployAt: run.startedAt, rank: EXACT };
    });
}

/** The versions that clusters hold now, by number or by component. */
function matchingVersions(moment: FleetMoment, versions: FleetVersions, { text }: Terms): Match[] {
  const rankOf = rankerFor(text.replace(/\bv(?=\d)/, ''));
  const held = (text ? moment.fleet().clusters : [])
    .flatMap((cluster) => versions.of(cluster, moment))
    .flatMap(({ cluster, module, label, declared, running }) =>
      [...(declared ? [declared] : []), ...running].map((version) => ({
        cluster,
        module,
        name: `${label} ${version}`,
      })),
    )
    .filter(({ name }) => rankOf(name) !== null);
  return [...groupBy(held, ({ name }) => name)].map(([name, holders]) => {
    const modules = [...new Set(holders.map(({ module }) => module))];
    const path = withQuery('/versions', { module: modules.length > 1 ? null : modules[0] });
    const detail = `on ${listed([...new Set(holders.map(({ cluster }) => cluster))], 1)}`;
    return { kind: 'version', name, path, detail, lastDeployAt: null, rank: INSIDE };
  });
}

/** Until the history has been read, a text that nothing else matches is offered as it was typed. */
function matchingSettings(
  settings: SearchNeeds['settings'],
  query: string,
  { text }: Terms,
  isAlone: boolean,
): Match[] {
  if (text.length < LEAST_LETTERS) return [];
  const rankOf = rankerFor(text);
  const typed = { name: query.trim(), detail: "look in the repository's history", term: text };
  return (settings((term) => rankOf(term) !== null) ?? (isAlone ? [typed] : []))
    .sort((a, b) => (rankOf(a.term) ?? INSIDE) - (rankOf(b.term) ?? INSIDE))
    .map(({ name, detail }) => {
      const rank = rankOf(name) === EXACT ? EXACT : INSIDE;
      return { kind: 'setting', name, path: withQuery('/blame', { q: name }), detail, lastDeployAt: null, rank };
    });
}

/** The best few of each kind, with the kind that matches best first. An empty query lists clusters and modules. */
export function search({ store, repository, versions, settings }: SearchNeeds, query: string): Match[] {
  const [moment, terms] = [store.moment(), termsOf(query)];
  const others = [
    ...matchingRuns(moment, terms),
    ...matchingNames(moment, terms).sort((a, b) => compareText(a.name, b.name)),
    ...matchingVersions(moment, versions, terms),
    ...matchingCommits(moment, repository, terms),
  ];
  const matches = [...others, ...matchingSettings(settings, query, terms, others.length === 0)].sort(
    (a, b) => a.rank - b.rank || (b.lastDeployAt ?? 0) - (a.lastDeployAt ?? 0),
  );
  return MATCH_KINDS.map((kind) => matches.filter((match) => match.kind === kind).slice(0, MOST_PER_KIND))
    .sort((a, b) => (a[0]?.rank ?? INSIDE) - (b[0]?.rank ?? INSIDE))
    .flat();
}
