import { type Block, blocksOf, list, paragraph, section, type Section } from '@/lib/core/document/document';
import type { RichText } from '@/lib/core/document/rich-text';
import { capitalized, listed } from '@/lib/core/text/words';
import { formatDuration, type Seconds } from '@/lib/core/time/time';
import type { Cause, Diagnosis, NextStep, Tally } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import { generalCommands } from '@/lib/features/diagnosis/rules/commands';

const OPEN_CAUSES = 3;
const COMMANDS_TITLE = 'Next commands, all read-only';

/** What the button that asks for a look needs. */
export interface LookOffer {
  label: string;
  /** The page has had no look yet, and asks for one at once. */
  due: boolean;
  /** The step is running, so the look is worth repeating. */
  moving: boolean;
}

export const lookButton = (data: LookOffer): Block => ({ kind: 'custom', name: 'look', data });

const lines = (texts: string[]): Block => list(texts.map((text) => ({ text: [text] })));
const tallies = (all: Tally[]): Block =>
  lines(all.map(({ what, count }) => `${count.toLocaleString('en-US')} × ${what}`));

function causeSection({ kind, object, namespace, summary, evidence, message }: Cause, alarming = false): Section {
  return section(
    { title: summary, alarming },
    paragraph(`${kind} · ${object}${namespace ? ` in ${namespace}` : ''}`, 'quiet'),
    lines(evidence),
    message && { kind: 'quote', text: message },
  );
}

/** All that one look found, the likeliest cause first. */
export function diagnosisBlocks(diagnosis: Diagnosis): Block[] {
  const { verdict, causes, nearby, underWay, warnings, noise, checked, notChecked, inventory } = diagnosis;
  const found = causes.map((cause, n) => causeSection(cause, n === 0 && verdict === 'broken'));
  const aside = { folded: true, notPictured: true };
  return blocksOf(
    ...found.slice(0, OPEN_CAUSES),
    section({ title: 'Less likely causes', ...aside }, ...found.slice(OPEN_CAUSES)),
    section('Under way', lines(underWay)),
    section('Other warnings', tallies(warnings)),
    section('Not checked', lines(notChecked)),
    section({ title: 'Other modules in the same namespaces', ...aside }, ...nearby.map((one) => causeSection(one))),
    section({ title: 'Noise', ...aside }, tallies(noise)),
    checked.length > 0 &&
      section(
        { title: 'Checked', ...(causes.length > 0 && aside) },
        paragraph(`${capitalized(listed(checked))}.`, 'quiet'),
        lines(inventory),
      ),
  );
}

export function seenAt({ takenAt }: Diagnosis, failedAt: Seconds | null = null): RichText {
  if (takenAt === null) return [];
  const delay = failedAt === null ? null : takenAt - failedAt;
  const after = delay === null ? '' : delay > 0 ? `, ${formatDuration(delay)} after the failure` : ', as it failed';
  return ['Seen at ', { time: takenAt, whole: true }, after];
}

/** The one place where a page says what to do next. */
export function nextSection({ advice, steps }: NextStep): Section {
  return section(
    {
      title: 'What next',
      aside: steps.some(({ line }) => line?.includes('just ')) ? ['In the folder of clusters.yaml'] : undefined,
    },
    {
      kind: 'commands',
      changeCluster: true,
      steps: [...(advice ? [{ purpose: advice, line: null }] : []), ...steps],
    },
  );
}

/** The likeliest to help come first. A browser can add the reader's proxy bypass to them. */
export function commandsSection(target: Target, diagnosis: Diagnosis | null, folded: boolean): Section {
  const steps = [...(diagnosis?.commands ?? []), ...generalCommands(target)];
  return section(
    { title: COMMANDS_TITLE, folded, notPictured: true, width: folded ? undefined : 'half' },
    {
      kind: 'custom',
      name: 'commands',
      data: steps,
      onPaper: () => [{ kind: 'commands', changeCluster: false, steps }],
    },
  );
}
