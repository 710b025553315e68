import type { StoryEntry, StorySection } from '@/lib/core/display/story';
import { type Block, section } from '@/lib/core/report/report';
import { type RichText, withCommands } from '@/lib/core/document/rich-text';
import { formatDuration, formatUtc, type Seconds } from '@/lib/core/time/time';
import type { Cause, Command, NextStep, Recipe } from '@/lib/core/workloads/diagnosis';
import type { Advised } from './advised';

// For exports alone: a page looks at the cluster by itself, and shows more.

const MOST_COMMANDS = 6;
const SECTION = { title: 'Diagnosis', place: 'cause' } as const;

function causeText({ object, namespace, summary, evidence }: Cause, headline: string): RichText {
  const told = [headline.includes(summary) && evidence.length ? '' : summary, ...evidence]
    .filter(Boolean)
    .map((text) => (/[.!?]$/.test(text) ? text : `${text}.`));
  return [{ strong: object }, `${namespace ? ` in ${namespace}` : ''}: ${told.join(' ')}`];
}

function adviceEntries({ advice }: NextStep): StoryEntry[] {
  return advice ? [{ name: 'What next', text: withCommands(advice) }] : [];
}

export function noDiagnosisSection(explanation: string[], next: NextStep): StorySection | null {
  if (explanation.length === 0) return null;
  return { ...SECTION, opening: withCommands(explanation.join(' ')), entries: adviceEntries(next) };
}

export function diagnosisSection(diagnosis: Advised, failedAt: Seconds | null): StorySection {
  const { headline, takenAt, causes, underWay, notChecked, next } = diagnosis;
  const late = takenAt === null || failedAt === null ? 0 : takenAt - failedAt;
  const delay = late > 0 ? `, ${formatDuration(late)} after it failed` : '';
  const when = takenAt === null ? '' : ` As the cluster looked at ${formatUtc(takenAt)}${delay}.`;
  return {
    ...SECTION,
    quoted: causes[0]?.message,
    opening: [{ strong: headline }, when],
    entries: [
      ...causes.map((cause) => ({ text: causeText(cause, headline) })),
      ...adviceEntries(next),
      ...underWay.map((text) => ({ text: [`Under way: ${text}`] })),
      ...(notChecked.length ? [{ name: 'Not checked', text: [notChecked.join(' ')] }] : []),
    ],
  };
}

export function commandBlocks(commands: Command[], { recipes }: NextStep): Block[] {
  const blocksOf = ({ purpose, line }: Recipe): Block[] => [{ paragraph: [purpose] }, { code: line }];
  return [
    ...section('What to look at next', ...commands.slice(0, MOST_COMMANDS).flatMap(blocksOf)),
    ...section('Recipes, which change the cluster', ...recipes.flatMap(blocksOf)),
  ];
}
