import { type Block, paragraph, section } from '@/lib/core/document/document';
import { withCommands } from '@/lib/core/document/rich-text';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { IMPACT } from '@/lib/core/git/forge';
import type { Plan } from '@/lib/core/plan/plan';
import { commitNames } from '@/lib/core/plan/steps';
import type { PlanStep } from '@/lib/core/workloads/remedy';

const MOST_OPEN_NOTES = 3;
const MOST_OPEN_STEPS = 12;

/** A note is quoted as text, so that no command in it passes for one of ours. */
export function notesSection({ notes }: Plan): Block {
  const told = notes.filter(({ heading }) => heading !== IMPACT);
  const folded = told.length > MOST_OPEN_NOTES;
  const commits = commitNames([...new Set(told.map(({ commit }) => commit))], 8);
  return section(
    { title: "The authors' notes", folded, aside: [folded ? commits : "Their own words, which we haven't checked"] },
    ...told.flatMap(({ commit, heading, text }): (Block | null)[] => [
      paragraph([{ commit: commit.sha }, ` ${commit.subject}: `, { strong: heading }]),
      { kind: 'quote', text },
    ]),
  );
}

function wayBlocks(steps: PlanStep[]): (Block | null)[] {
  const numbered = steps.map((step, n) =>
    steps.length > 1 ? { ...step, purpose: `${n + 1}. ${step.purpose}` } : step,
  );
  const commands = (some: PlanStep[]): Block => ({ kind: 'commands', changeCluster: true, steps: some });
  return [
    commands(numbered.slice(0, MOST_OPEN_STEPS)),
    section({ title: 'The further steps', folded: true }, commands(numbered.slice(MOST_OPEN_STEPS))),
  ];
}

/** Another way to the same end stands apart, so that nobody works down both. */
export function stepBlocks(steps: PlanStep[], moment: FleetMoment): (Block | null)[] {
  if (moment.past) return [paragraph('Steps are only offered for the present.', 'quiet')];
  const starts = steps.flatMap(({ instead }, n) => (instead || n === 0 ? n : []));
  const [first = [], ...others] = starts.map((start, n) => steps.slice(start, starts[n + 1]));
  const onLaptop = steps.some(({ line }) => line && !line.startsWith('gh '));
  return [
    ...wayBlocks(first),
    ...others.map((way) => section('Instead of the above', ...wayBlocks(way))),
    paragraph(
      onLaptop && withCommands('Run `just` in the folder of clusters.yaml. It has no review and no tests.'),
      'quiet',
    ),
  ];
}
