import { jobsWithId, readRef } from '@/lib/core/api/pasted-ref';
import { type Run, subjectOf } from '@/lib/core/audit-log/run';
import { jobRunId } from '@/lib/core/audit-log/run-id';
import { compareText, groupBy } from '@/lib/core/collections/lists';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { type Pasted, readPasted, wordsOf } from '@/lib/core/git/pasted';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { listed } from '@/lib/core/text/words';
import { MINUTE, parseTime } from '@/lib/core/time/time';
import type { FleetVersions } from '@/lib/core/versions/fleet-versions';
import { isSameVersion } from '@/lib/core/versions/version-row';
import { type CommitNeeds, matchingCommits } from './commits';
import { EXACT, INSIDE, LEAST_LETTERS, type Match, MATCH_KINDS, MOST_PER_KIND, rankerFor } from './match';
import { matchingNames } from './names';

export interface SearchNeeds extends FleetNeeds, CommitNeeds {
  versions: FleetVersions;
  /** Those whose name or a value of which fits, by that term. Null while the repository's history is being read. */
  settings: (fits: (term: string) => boolean) => { name: string; detail: string; term: string }[] | null;
}

/** A row of ours is read no further than this. */
const MOST_WORDS = 30;

function runMatch(run: Run): Match {
  const name = `${subjectOf(run)} on ${run.cluster}`;
  return { kind: 'run', name, path: runPath(run.id), detail: run.status, lastDeployAt: run.startedAt, rank: EXACT };
}

/** By its id, or by that of the job or the workflow run that made it. */
function matchingRuns(moment: FleetMoment, { runId, ci }: Pasted): Match[] {
  const jobs = ci ? jobsWithId(moment, ci.id).filter(({ job }) => job.kind === 'deploy') : [];
  const ids = [...(runId ? [runId] : []), ...jobs.map(({ cluster, job }) => jobRunId(cluster, job))];
  return ids.flatMap((id) => moment.run(id) ?? []).map(runMatch);
}

/** A row of a table of runs gives the minute or the second at which its run began, and mostly its cluster. */
function runsInRow(moment: FleetMoment, row: string): Match[] {
  const [, day, minute, second] = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(?:Z| UTC)/.exec(row) ?? [];
  const from = day ? parseTime(`${day}T${minute}${second ?? ':00'}Z`) : null;
  if (from === null) return [];
  const to = second ? from : from + MINUTE - 1;
  const cluster = wordsOf(row).find((word) => moment.cluster(word));
  return moment.runs({ cluster, from, to, range: 'began', limit: MOST_PER_KIND }).runs.map(runMatch);
}

/** The versions that clusters hold and that fit. */
function matchingVersions(
  moment: FleetMoment,
  versions: FleetVersions,
  fits: (label: string, version: string) => boolean,
): Match[] {
  const held = moment
    .fleet()
    .clusters.flatMap((cluster) => versions.of(cluster, moment))
    .flatMap(({ cluster, module, label, declared, running }) =>
      [...(declared ? [declared] : []), ...running]
        .filter((version) => fits(label, version))
        .map((version) => ({ cluster, module, name: `${label} ${version}` })),
    );
  return [...groupBy(held, ({ name }) => name)].map(([name, holders]) => {
    const modules = [...new Set(holders.map(({ module }) => module))];
    const path = withQuery('/versions', { module: modules.length > 1 ? null : modules[0] });
    const detail = `on ${listed([...new Set(holders.map(({ cluster }) => cluster))], 1)}`;
    return { kind: 'version', name, path, detail, lastDeployAt: null, rank: INSIDE };
  });
}

/** An image's tag, or the one that a cluster's lock gives for its digest. Any other word may be a version itself. */
function tagsOf(moment: FleetMoment, word: string): string[] {
  const [, image = '', digest] = /^(.*?)@?(sha256:\w+)?$/.exec(word) ?? [];
  const locked = digest ? moment.known.flatMap(({ memory }) => memory.runnerImages) : [];
  return [image.replace(/^.*:/, ''), ...locked.filter((one) => one.digest === digest).map(({ tag }) => tag)];
}

/** What the words of a pasted row, sentence or image name, each by itself and exactly. */
function namedIn({ versions }: SearchNeeds, moment: FleetMoment, query: string): Match[] {
  const words = [...new Set(wordsOf(query.toLowerCase()))].slice(0, MOST_WORDS);
  const tags = words.flatMap((word) => tagsOf(moment, word));
  return [
    ...runsInRow(moment, query),
    ...words.flatMap((word) => matchingNames(moment, word).filter(({ rank }) => rank === EXACT)),
    ...matchingVersions(moment, versions, (_, version) =>
      tags.some((tag) => isSameVersion(tag, version.toLowerCase())),
    ),
  ].map((match) => (match.kind === 'run' ? match : { ...match, rank: INSIDE }));
}

/** Until the history has been read, a text that nothing else matches is offered as it was typed. */
function matchingSettings(
  settings: SearchNeeds['settings'],
  query: string,
  { text }: Pasted,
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

/**
 * The best few of each kind, with the kind that matches best first. An empty query lists clusters and modules.
 * The `remark` says why a link that names a commit leads to none of ours.
 */
export function search(
  needs: SearchNeeds,
  moment: FleetMoment,
  query: string,
): { results: Match[]; remark: string | null } {
  const ref = readRef(query, moment, needs.repository);
  if (ref?.kind === 'refused') return { results: [], remark: ref.why };
  const pasted = readPasted(query);
  const rankOf = rankerFor(pasted.text.replace(/\bv(?=\d)/, ''));
  const named = [
    ...matchingRuns(moment, pasted),
    ...matchingNames(moment, pasted.text).sort((a, b) => compareText(a.name, b.name)),
    ...(pasted.text
      ? matchingVersions(moment, needs.versions, (label, version) => rankOf(`${label} ${version}`) !== null)
      : []),
  ];
  const commits = matchingCommits(needs, moment, pasted);
  // Words that are all in a commit's subject were typed to find that commit.
  const isRow = !named.length && /[\s:]/.test(query.trim()) && (!commits.length || pasted.hash !== null);
  const others = [...(isRow ? namedIn(needs, moment, query) : named), ...commits];
  const matches = [...others, ...matchingSettings(needs.settings, query, pasted, others.length === 0)].sort(
    (a, b) => a.rank - b.rank || (b.lastDeployAt ?? 0) - (a.lastDeployAt ?? 0),
  );
  const results = MATCH_KINDS.map((kind) => matches.filter((match) => match.kind === kind).slice(0, MOST_PER_KIND))
    .sort((a, b) => (a[0]?.rank ?? INSIDE) - (b[0]?.rank ?? INSIDE))
    .flat();
  return { results, remark: null };
}
