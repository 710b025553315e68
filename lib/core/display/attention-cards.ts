import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { DEPLOY } from '@/lib/core/audit-log/event';
import { BEFORE_DEPLOYING_AGAIN, lengthOf, stepsOf, usualDuration, whatClears } from '@/lib/core/audit-log/progress';
import { attemptInQuestion, deployerOf, type Run, stepOf } from '@/lib/core/audit-log/run';
import { isLost } from '@/lib/core/catalogue/cluster';
import { causeOf } from '@/lib/core/ci/cause';
import { failureTitle, lostEndSentence, whyNoStep } from '@/lib/core/ci/run-words';
import { type WaitingJob, waitingWords } from '@/lib/core/ci/waiting';
import { groupBy } from '@/lib/core/collections/lists';
import type { AttentionCard } from '@/lib/core/document/cards';
import type { RichText } from '@/lib/core/document/rich-text';
import { type Problem, withoutAcknowledged } from '@/lib/core/fleet/acknowledged';
import { findingPredicate } from '@/lib/core/fleet/finding-kinds';
import type { ClusterState, Failure, Finding, InFlight } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { retryOf } from '@/lib/core/fleet/follow-up';
import { isOverdue, overdueOutlook } from '@/lib/core/fleet/overdue';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { clusterPath, healthPath, runPath } from '@/lib/core/pages/links';
import { capitalized, listed, spelled } from '@/lib/core/text/words';
import { formatDuration, formatShortUtc, type Seconds } from '@/lib/core/time/time';
import { acknowledgeUrl } from './acknowledged-notes';
import { lastSeenOf } from './freshness';
import { warningsAhead } from './warnings-ahead';

interface CardContext {
  cluster: ClusterState;
  history: DeployHistory;
  moment: FleetMoment;
  repo: RepoFacts | null;
}

const openRun = ({ id }: Pick<Run, 'id'>): AttentionCard['link'] => ({ href: runPath(id), label: 'Open run' });
const openCluster = (id: string): AttentionCard['link'] => ({ href: clusterPath(id), label: 'Open cluster' });

function progressOf(run: Run, { moment }: CardContext): AttentionCard['steps'] {
  const modules = moment.modules(run.cluster);
  return run.kind === 'deploy' ? stepsOf(run, modules).map(({ module, status }) => ({ module, status })) : [];
}

/** What we say of a cluster that we no longer see may have been overtaken. */
function lastSeenLine(problem: Problem, { cluster, moment }: CardContext): AttentionCard['lines'] {
  // A finding that can't be checked gives its own date.
  const at = 'lastSeenAt' in problem && problem.lastSeenAt ? null : lastSeenOf(problem, cluster, moment);
  return at === null ? [] : [{ text: [`As last seen, at ${formatShortUtc(at, moment.asOf)}.`] }];
}

/** The finding tells what the failure left behind: its module is broken by it, or it retried a full deploy's step. */
function followsFrom({ kind, modules, at, runId }: Finding, { run, step }: Failure, { history }: CardContext): boolean {
  if (kind === 'unhealthy') return String(modules) === step && at !== null && at >= run.startedAt;
  const stopped = kind === 'not-reached' && runId !== null && history.run(runId);
  return !!stopped && stepOf(stopped) === step;
}

function failureCard(failure: Failure, effects: Finding[], context: CardContext): AttentionCard {
  const { run, step, commit, at, notReached } = failure;
  const retry = retryOf(failure, context.cluster);
  const { history, moment } = context;
  const attempt = attemptInQuestion(run);
  const [took, usual] = [lengthOf(attempt ?? run, history), attempt && usualDuration(history, attempt)];
  const after = took === null ? '' : `, after ${formatDuration(took)}`;
  const usually = usual === null ? '' : ` (usually ${formatDuration(usual)})`;
  const good = history.good(step);
  const lastGood: RichText = good ? ['Last good ', { commit: good.commit }] : ['No good version on record'];
  const cause = causeOf(run);
  const rest = notReached.length ? ` Never reached: ${listed(notReached, 2)}.` : '';
  return {
    key: run.id,
    kind: 'failed',
    title: failureTitle(run),
    lines: [
      {
        text: [{ commit }, ` at ${formatShortUtc(at, moment.asOf)}${after}${usually}.`],
      },
      ...(cause ? [{ text: [{ strong: cause }] }] : []),
      { text: attempt ? [...lastGood, `.${rest}`] : [`${whyNoStep(run)}${rest}`] },
      ...effects.map((effect) => ({ text: [effect.message], href: findingCard(effect).link.href })),
      ...(retry ? [{ text: [`${deployerOf(retry)} is retrying it.`], href: runPath(retry.id) }] : []),
      ...lastSeenLine(failure, context),
    ],
    link: openRun(run),
    steps: progressOf(run, context),
  };
}

function beforeSteps({ extent, ci }: Run): string {
  if (extent === 'nothing') return 'Pre-flight, with nothing touched yet';
  return extent === 'unknown' ? "Its steps can't be seen until it ends" : ci ? 'No step on record yet' : 'No step yet';
}

function runningCard(flight: InFlight, context: CardContext): AttentionCard {
  const { run } = flight;
  const { history, moment, repo } = context;
  const steps = progressOf(run, context);
  const attempt = attemptInQuestion(run);
  const current = attempt ?? run.attempts.at(-1);
  const number = steps.findIndex(({ module }) => module === current?.module) + 1;
  const place = number ? `Step ${number}${moment.modules(run.cluster) ? ` of ${steps.length}` : ''}, ` : '';
  const usual = attempt && usualDuration(history, attempt);
  const soFar = formatDuration(lengthOf(attempt ?? run, history) ?? 0);
  const timing = usual === null ? `${soFar} so far` : `${soFar} of a usual ${formatDuration(usual)}`;
  const between = current ? `${place}${current.module}, is done; ${timing} in all` : `${beforeSteps(run)}; ${timing}`;
  const about =
    repo?.describe(run.commit)?.subject ?? `by ${deployerOf(run)}, since ${formatShortUtc(run.startedAt, moment.asOf)}`;
  const outlook = attempt && isOverdue(attempt, history) && overdueOutlook(attempt, history, moment.asOf);
  return {
    key: run.id,
    kind: outlook ? 'stale' : 'running',
    title: outlook ? `An overdue deploy on ${run.cluster}` : `Deploying to ${run.cluster}`,
    lines: [
      { text: [{ commit: run.commit }, ` ${about}`] },
      { text: [`${attempt ? `${place}${attempt.module}: ${timing}` : between}.`] },
      ...(outlook ? [{ text: [outlook] }] : []),
      ...warningsAhead(flight, context.cluster, moment, repo),
      ...lastSeenLine(flight, context),
    ],
    link: openRun(run),
    steps,
  };
}

function waitingCard(job: WaitingJob, { cluster, moment, repo }: CardContext): AttentionCard {
  const { check, commit, actor, reviewers, reason, since, url } = job;
  const what = check ? `${check} on ${cluster.id} are` : `A deploy to ${cluster.id} is`;
  const waited = `It has waited ${formatDuration(Math.max(0, (moment.ci.readAt ?? moment.asOf) - since))}`;
  const reviewer = reason === 'approval' && reviewers.length ? ` Reviewers: ${listed(reviewers, 3)}.` : '';
  return {
    key: `waiting ${url}`,
    kind: 'waiting',
    title: `${what} ${waitingWords(job)}`,
    lines: [
      { text: [{ commit }, ` ${repo?.describe(commit)?.subject ?? ''}`] },
      { text: [`Begun by ${actor}. ${waited}, since ${formatShortUtc(since, moment.asOf)}.${reviewer}`] },
    ],
    link: { href: url, label: reason === 'approval' ? 'Review on GitHub' : 'Open job' },
    steps: [],
  };
}

const MOST_STALE_LINES = 3;

function staleCard(context: CardContext): AttentionCard[] {
  const { cluster, moment } = context;
  const stale = cluster.inFlight.filter(({ state }) => state === 'stale');
  const [first, second] = stale;
  if (!first) return [];
  const lines = stale.slice(0, MOST_STALE_LINES).map(({ run, step }) => {
    const since = formatShortUtc(run.lastActivityAt, moment.asOf);
    return {
      text: [`${step === DEPLOY ? 'full deploy' : step}: no sign of life since ${since}`],
      href: runPath(run.id),
    };
  });
  const lostEnd = second ? null : lostEndSentence(first.run);
  const clears = second
    ? `${BEFORE_DEPLOYING_AGAIN} Then running the same step again clears each.`
    : (whatClears(first.run, first.step) ?? '');
  return [
    {
      key: `stale ${cluster.id}`,
      kind: 'stale',
      title: `${second ? capitalized(spelled(stale.length, 'stale deploy')) : 'A stale deploy'} on ${cluster.id}`,
      lines: [...lines, ...(lostEnd ? [{ text: [lostEnd] }] : []), { text: [clears] }, ...lastSeenLine(first, context)],
      link: second ? openCluster(cluster.id) : openRun(first.run),
      steps: second ? [] : progressOf(first.run, context),
    },
  ];
}

export function findingCard({ kind, cluster, message, modules, runId, steps }: Finding): AttentionCard {
  const [broken] = kind === 'unhealthy' ? modules : [];
  const diagnosis = broken ? { href: healthPath(cluster, broken), label: 'Diagnose' } : null;
  return {
    key: `${kind} ${cluster}`,
    kind: diagnosis ? 'broken' : 'finding',
    title: `${cluster} ${findingPredicate(kind)}`,
    lines: [{ text: [message] }],
    link: diagnosis ?? (runId ? openRun({ id: runId }) : openCluster(cluster)),
    todo: steps,
    steps: [],
  };
}

/** One card per cause: an expired login loses many clusters at once. */
function lostByCause(clusters: ClusterState[]): ClusterState[][] {
  const lost = clusters.filter(({ access }) => isLost(access));
  return [...groupBy(lost, ({ reason }) => reason ?? '').values()];
}

function lostCard(group: ClusterState[]): AttentionCard {
  const ids = group.map(({ id }) => id);
  return {
    key: `lost ${ids[0]}`,
    kind: 'lost',
    title: `${ids.length > 2 ? capitalized(spelled(ids.length, 'cluster')) : listed(ids)} can't be read`,
    lines: [{ text: [group[0]?.reason ?? ''] }, ...(ids.length > 2 ? [{ text: [`${listed(ids, 3)}.`] }] : [])],
    link: openCluster(ids[0] ?? ''),
    steps: [],
  };
}

const isProd = ({ environment }: ClusterState): boolean => environment === 'prod';

/** Troubles, worst first, and then what merely goes on. */
const KIND_ORDER = ['failed', 'broken', 'finding', 'stale', 'lost', 'waiting', 'running'] as const;

/** Troubles before deploys under way; among each, prod first, then the worse kind, then the newer. What is acknowledged has none. */
export function attentionCards(clusters: ClusterState[], moment: FleetMoment, repo: RepoFacts | null): AttentionCard[] {
  const ranked: { card: AttentionCard; rank: number[] }[] = [];
  const add = (card: AttentionCard, inProd: boolean, at: Seconds | null): void => {
    const goesOn = card.kind === 'waiting' || card.kind === 'running';
    ranked.push({ card, rank: [Number(goesOn), Number(!inProd), KIND_ORDER.indexOf(card.kind), -(at ?? 0)] });
  };
  for (const cluster of clusters.map(withoutAcknowledged)) {
    const history = moment.history(cluster.id);
    if (!history) continue;
    const [context, inProd] = [{ cluster, history, moment, repo }, isProd(cluster)];
    const inState = (wanted: InFlight['state']): InFlight[] => cluster.inFlight.filter(({ state }) => state === wanted);
    const about = (card: AttentionCard, ...problems: Problem[]): AttentionCard => ({
      ...card,
      acknowledgeUrls: problems.flatMap((problem) => acknowledgeUrl(cluster.id, problem, moment) ?? []),
    });
    const findings = new Set(cluster.findings.filter(({ urgent }) => urgent));
    for (const failure of cluster.failures) {
      const effects = [...findings].filter((finding) => followsFrom(finding, failure, context));
      for (const effect of effects) findings.delete(effect);
      add(about(failureCard(failure, effects, context), failure, ...effects), inProd, failure.at);
    }
    for (const finding of findings) {
      const card = findingCard(finding);
      add(about({ ...card, lines: [...card.lines, ...lastSeenLine(finding, context)] }, finding), inProd, finding.at);
    }
    for (const card of staleCard(context))
      add(about(card, ...inState('stale')), inProd, Math.max(...inState('stale').map(({ run }) => run.lastActivityAt)));
    for (const job of cluster.waiting) add(waitingCard(job, context), inProd, job.since);
    for (const flight of inState('running')) add(runningCard(flight, context), inProd, flight.run.startedAt);
  }
  for (const group of lostByCause(clusters)) add(lostCard(group), group.some(isProd), null);
  return ranked
    .sort((a, b) => a.rank.map((value, n) => value - (b.rank[n] ?? 0)).find(Boolean) ?? 0)
    .map(({ card }) => card);
}
