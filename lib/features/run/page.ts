import { requireRun } from '@/lib/core/api/query';
import { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import { gapNotes, gapsWithin } from '@/lib/core/audit-log/gaps';
import { attemptInQuestion, deployerOf, type Run, stepOf, subjectOf } from '@/lib/core/audit-log/run';
import { isDated } from '@/lib/core/catalogue/cluster';
import { acknowledgeUrl } from '@/lib/core/display/acknowledged-notes';
import { problemsBlock } from '@/lib/core/display/problems-block';
import type { Reason, RunContext, RunDiagnosis, SectionWriter } from '@/lib/core/display/run-context';
import { clusterLink, moduleLink } from '@/lib/core/display/run-table';
import { ciNote } from '@/lib/core/display/witness-notes';
import type { Cards } from '@/lib/core/document/cards';
import { commitItem } from '@/lib/core/document/commit-item';
import {
  blocksOf,
  CARD_MARKS,
  type Document,
  list,
  paragraph,
  section,
  type Section,
} from '@/lib/core/document/document';
import { definePage, type Page, type PageContext } from '@/lib/core/document/page';
import type { LinkSpan, RichText } from '@/lib/core/document/rich-text';
import { glyphOf } from '@/lib/core/document/status-words';
import { problemOfRun } from '@/lib/core/fleet/acknowledged';
import { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { isOverdue } from '@/lib/core/fleet/overdue';
import type { Repository } from '@/lib/core/git/repository';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { type Tool, toolAddress } from '@/lib/core/pages/tool-links';
import { formatDuration, formatUtc, isoTime, MINUTE } from '@/lib/core/time/time';
import { runQuery } from './api';
import { shippedSection, suspectsSection } from './changes';
import { elsewhereSection } from './elsewhere';
import { runHeading, runSummary } from './heading';
import { outcomeSection } from './outcome';
import { stepsSection } from './steps';

/** Another tool's window shows how things were before a run, and what followed it. */
const MARGIN = 30 * MINUTE;

export interface RunNeeds {
  repository: Repository;
  tools: () => Tool[];
  /** What other features tell of a run: above all else, why it failed, and among its details. */
  notice: SectionWriter;
  jobReason: (runContext: RunContext) => Reason | null;
  diagnosis: (runContext: RunContext, context: PageContext) => Promise<RunDiagnosis>;
  details: SectionWriter[];
}

/** One sentence from the first witness that names a cause. All else that they say is folded. */
function whySection(reasons: Reason[]): Section | null {
  if (!reasons.length) return null;
  const best = reasons.find(({ sentence }) => sentence);
  const evidence = reasons.flatMap((one) => blocksOf(one !== best && paragraph(one.sentence), ...one.evidence));
  return section(
    { title: 'Why it failed', aside: reasons.flatMap(({ link }) => link ?? []), width: 'most' },
    paragraph(best?.sentence ?? 'Nothing that we saw in the cluster names a cause.'),
    section({ title: 'Evidence', folded: true }, ...evidence),
  );
}

/** What was run, by whom, and when. */
function factsSection({ run, attempt, moment, repository }: RunContext): Section {
  const { cluster, startedAt, finishedAt } = run;
  const user = deployerOf(run);
  const { commit, branch } = attempt ?? run;
  const what = run.kind === 'deploy' || !attempt ? 'A full deploy' : moduleLink(attempt.module);
  // A detached HEAD says nothing of CI: people roll back from one too.
  const from = branch === 'detached' ? 'a detached HEAD' : `the branch ${branch}`;
  const ended: RichText =
    finishedAt === null
      ? ['No finish was recorded.']
      : [{ time: finishedAt, whole: true }, { muted: ` · after ${formatDuration(finishedAt - startedAt)}` }];
  return section(
    { title: 'The run', width: 'narrow' },
    list([
      {
        name: 'What',
        text: [what, ' to ', clusterLink(cluster)],
        note: run.inferred ? 'Inferred from its steps: its own start was not recorded.' : null,
      },
      { name: 'Commit', ...commitItem(commit, repository.describe(commit)) },
      {
        name: 'By',
        text: [{ href: withQuery('/timeline', { user }), label: user }, { muted: `, from ${from}` }],
        note: run.ci ? null : ciNote(moment, run.status === 'failed' ? 'failure' : 'run', startedAt),
      },
      { name: 'Began', text: [{ time: startedAt, whole: true }] },
      run.status !== 'running' && { name: 'Ended', text: ended },
    ]),
  );
}

/** Why this may not be the whole story. */
function caveatsOf(run: Run, moment: FleetMoment): string[] {
  const cluster = moment.state(run.cluster);
  const during = { from: run.startedAt + 1, to: run.lastActivityAt };
  const dropped = moment.gaps({ cluster: run.cluster }).filter(({ kind }) => kind === 'dropped');
  const missing = gapsWithin(dropped, during).filter(({ step }) => !run.attempts.some((a) => a.module === step));
  const unseen = cluster && cluster.observedAt !== null && run.status !== 'completed' && isDated(cluster, moment);
  return [
    ...(unseen
      ? [`${run.cluster} was last read at ${formatUtc(cluster.observedAt ?? 0)}. More may have happened since.`]
      : []),
    ...(run.kind === 'deploy' ? gapNotes(missing, moment.asOf).map(({ text }) => text) : []),
  ];
}

/** The cards of the findings that lead to this run. An open failure already says what it never reached. */
function findingsOf({ run, moment, repository }: RunContext, isOpen: boolean): Cards {
  const state = moment.state(run.cluster);
  const findings = state?.findings.filter(({ kind, runId }) => runId === run.id && !(isOpen && kind === 'not-reached'));
  const own = state && findings ? [{ ...state, findings, failures: [], inFlight: [], waiting: [] }] : [];
  const problems = problemsBlock(own, moment, repository);
  return { ...problems, cards: problems.cards.filter(({ kind }) => kind !== 'lost') };
}

function linksOf({ run, attempt }: RunContext, { paper }: PageContext): LinkSpan[] {
  const { cluster, status } = run;
  const at = isoTime(run.lastActivityAt);
  return [
    ...(paper ? [{ label: 'This run, as it stands now', href: `${runPath(run.id)}?at=` }] : []),
    { label: 'What changed before?', href: withQuery('/changes', { at }) },
    { label: 'The fleet then', href: withQuery('/', { at }) },
    ...(status === 'failed' ? [{ label: 'Incident report', href: withQuery('/incident', { cluster, to: at }) }] : []),
    { label: 'Other runs here', href: withQuery('/timeline', { cluster, module: attempt?.module }) },
  ];
}

function toolLinks(tools: Tool[], { run, moment: { asOf } }: RunContext): LinkSpan[] {
  const end = run.status === 'running' ? asOf - (asOf % MINUTE) : run.lastActivityAt;
  const window = { from: run.startedAt - MARGIN, to: end + MARGIN };
  return tools.map((tool) => ({ label: tool.name, href: toolAddress(tool, run.cluster, window) }));
}

/** Below a run in trouble, a detail shows only its title, unless it is trouble too. */
function receded(one: Section | null): Section | null {
  return !one || one.alarming ? one : { ...one, folded: true, width: undefined };
}

async function runDocument(needs: RunNeeds, runContext: RunContext, context: PageContext): Promise<Document> {
  const { run, attempt, history, moment } = runContext;
  const { cluster, status } = run;
  const overdue = isOverdue(attempt, history);
  const isCalm = status === 'completed' || (status === 'running' && !overdue);
  const problem = problemOfRun(run, moment.state(cluster));
  const url = problem && acknowledgeUrl(cluster, problem, moment);
  const { reason, now, next, commands, obstacle, healthLink } = await needs.diagnosis(runContext, context);
  const why = whySection([reason, needs.jobReason(runContext)].flatMap((one) => one ?? []));

  const findings = findingsOf(runContext, problem !== null);
  const [leading] = problem ? [] : findings.cards;
  const [heading, summary] = [runHeading(run, overdue), runSummary(run, history, moment)];
  const noWhy = status === 'failed' && !why && !now ? [" We can't see why."] : [];
  const outcome = outcomeSection(runContext);
  const others = needs.details.map((write) => write(runContext));
  const details = [factsSection(runContext), elsewhereSection(runContext), ...others, shippedSection(runContext)];
  const told = isCalm
    ? [outcome, ...details, stepsSection(runContext), now, next]
    : [why ?? now, outcome, next, why && now, problem && findings, suspectsSection(runContext)];
  return {
    title: `${status === 'failed' ? stepOf(run) : subjectOf(run)} ${status} on ${cluster}, ${formatUtc(run.startedAt)}`,
    heading: leading ? `${leading.title}.` : heading,
    mark: leading ? CARD_MARKS[leading.kind] : glyphOf(overdue ? 'overdue' : status),
    lead: [...(leading ? [`${heading} `] : []), ...summary, ...noWhy],
    links: [
      ...linksOf(runContext, context),
      ...(healthLink ? [healthLink] : []),
      ...toolLinks(needs.tools(), runContext),
    ],
    acknowledge: url ? { url, done: Boolean(problem.acknowledged) } : undefined,
    blocks: blocksOf(
      (isCalm || !problem) && findings,
      needs.notice(runContext),
      ...caveatsOf(run, moment).map((text) => paragraph(text, 'caveat')),
      ...told,
      commands,
      ...(isCalm ? [] : [stepsSection(runContext), ...details].map(receded)),
    ),
    notes: [obstacle],
  };
}

export function runPage(needs: RunNeeds): Page {
  return definePage({
    name: 'run',
    path: '/runs/{id}',
    summary: 'One run: what broke, what still runs, and what to do next',
    query: runQuery,
    document({ id }, context) {
      const { moment } = context;
      const run = requireRun(moment, id);
      const history = moment.history(run.cluster) as DeployHistory;
      const runContext = { run, attempt: attemptInQuestion(run), history, moment, repository: needs.repository };
      return runDocument(needs, runContext, context);
    },
  });
}
