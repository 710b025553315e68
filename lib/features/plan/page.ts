import type { Run } from '@/lib/core/audit-log/run';
import { unseenOf } from '@/lib/core/display/unseen';
import { blocksOf, type Document, paragraph, section, type Section } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import { withCommands } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { shortCommit } from '@/lib/core/git/commit';
import { mainNote } from '@/lib/core/git/git-ref';
import type { Repository } from '@/lib/core/git/repository';
import { runPath, withQuery } from '@/lib/core/pages/links';
import { undoesOf } from '@/lib/core/plan/plan';
import { hasCommand, sentences } from '@/lib/core/plan/steps';
import { listed } from '@/lib/core/text/words';
import { formatAge } from '@/lib/core/time/time';
import {
  type AnsweredPlan,
  answeredPlan,
  type PlanNeeds,
  type PlanQuery,
  planQuery,
  promotionQuery,
  undoAnswer,
} from './answer';
import { promotionSheet } from './sheet';
import { clustersSection, commitsSection, landingSection, obstaclesSection, shipsSection } from './tables';
import { notesSection, stepBlocks } from './to-do';

function undoDocument(repository: Repository, answered: AnsweredPlan, run: Run, moment: FleetMoment): Document {
  const { plan, name, heading, lead } = answered;
  const hidden = { control: 'hidden' } as const;
  return {
    title: `Undo ${name} on ${run.cluster}`,
    heading,
    lead: withCommands(lead),
    links: [{ href: runPath(run.id), label: 'Open run' }],
    filters: { ref: hidden, cluster: hidden, environment: hidden, module: hidden },
    blocks: blocksOf(
      obstaclesSection(plan),
      commitsSection(repository, 'Commits that would be undone', plan, 'undoes'),
      commitsSection(repository, 'Commits that would come back', plan, 'ships'),
      plan.clusters.some(({ modules }) => modules.length) && section('To go back', ...stepBlocks(plan.steps, moment)),
    ),
    unseen: unseenOf(
      plan.clusters.map(({ state }) => state),
      moment,
    ),
  };
}

/** For a run's own page. */
export function undoSection(needs: PlanNeeds, run: Run, moment: FleetMoment): Section {
  const { plan, heading, lead } = undoAnswer(needs, moment, run);
  const title = 'Undo this run';
  if (plan.pending || plan.clusters.every(({ modules }) => modules.length === 0)) {
    return section({ title, folded: true }, paragraph(heading));
  }
  return section(
    { title, folded: true, aside: hasCommand(plan.steps) ? undefined : ['No step is safe now'] },
    paragraph([
      ...withCommands(sentences(heading, lead)),
      ' ',
      { href: withQuery('/plan', { undo: run.id }), label: 'The whole plan' },
    ]),
    ...stepBlocks(plan.steps, moment),
  );
}

function planDocument(needs: PlanNeeds, query: PlanQuery, moment: FleetMoment, title?: string): Document {
  const answered = answeredPlan(needs, moment, query);
  const { plan, name, commit, run, landing, heading, lead, missing, notChecked } = answered;
  if (run) return undoDocument(needs.repository, answered, run, moment);
  const lags = landing !== null && undoesOf(plan.clusters).length > 0;
  const isDue = plan.steps.length > 0 || plan.clusters.some(({ modules }) => modules.length > 0);
  const strangers = (needs.settings().rolloutOrder ?? []).filter((id) => !moment.cluster(id));
  return {
    title: title ?? `Plan of ${name}`,
    heading,
    lead: withCommands(lead),
    aside:
      commit &&
      `${name === shortCommit(commit.sha) ? 'It is' : `${name} is ${shortCommit(commit.sha)},`} ${formatAge(commit.committedAt, moment.asOf)} old`,
    missing,
    blocks: blocksOf(
      landing && landingSection(landing),
      !lags && obstaclesSection(plan),
      shipsSection(needs.repository, answered),
      commitsSection(needs.repository, 'Commits that would be undone', plan, 'undoes', lags),
      commit && !lags && clustersSection(answered, moment),
      notesSection(plan),
      isDue && !plan.pending && section('To do with this deploy', ...stepBlocks(plan.steps, moment)),
    ),
    unseen: unseenOf(
      plan.clusters.map(({ state }) => state),
      moment,
    ),
    notes: [
      moment.main && mainNote(moment.main, moment),
      commit && needs.repository.status.note,
      ...notChecked.filter((note) => !lead.includes(note)),
      strangers.length > 0 && `dashboard.rolloutOrder names ${listed(strangers, 4)}, and there is no such cluster.`,
    ],
  };
}

export function planPages(needs: PlanNeeds): Page[] {
  const cluster = { label: 'Deploy to', none: 'All of prod' };
  return [
    definePage({
      name: 'promotion',
      path: '/promotion',
      summary: 'What a deploy of main to prod would ship, and how to do it',
      query: promotionQuery,
      command: { arguments: ['[cluster]'] },
      filters: { cluster, environment: { control: 'hidden' }, module: { control: 'hidden' } },
      document: (query, { moment }) => planDocument(needs, query, moment, 'Ready to promote?'),
      sheet: (query, { moment }) => promotionSheet(needs, query, moment),
    }),
    definePage({
      name: 'plan',
      path: '/plan',
      summary: 'What a deploy or an undo would do, and how to do it',
      query: planQuery,
      command: { arguments: ['[ref]'] },
      filters: {
        ref: { label: 'Deploy', control: 'text', none: 'main, branch or #PR', words: null },
        environment: { none: 'prod' },
        undo: { label: 'Undo', control: 'hidden', words: null },
      },
      document: (query, { moment }) => planDocument(needs, query, moment),
    }),
  ];
}
