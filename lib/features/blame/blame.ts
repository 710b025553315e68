import { z } from 'zod';
import { atParam } from '@/lib/core/api/query';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import { messageOf } from '@/lib/core/errors/errors';
import { type Answer, known, PENDING, unknown } from '@/lib/core/git/answer';
import type { CommitNode } from '@/lib/core/git/commit-graph';
import type { GitFacts } from '@/lib/core/git/git-facts';
import { MAIN, resolveRef } from '@/lib/core/git/git-ref';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import { type Change, editsOf, tracedChanges } from './changes';
import { type FileHistories, historiesOf } from './file-histories';
import { type Subject, subjectOf, type Suggestion, suggestions } from './subject';
import { type ValueNow, valuesNow } from './values-now';

const LONGEST_TEXT = 300;

export const askedParam = z
  .string()
  .max(LONGEST_TEXT, `is longer than ${LONGEST_TEXT} characters`)
  .describe(
    "A dotted key of the clusters file or of a module's YAML, a runner type or node pool, a path, or a value. A key may follow a definition or a path, after a space.",
  );

export const blameQuery = z.object({ q: askedParam, at: atParam });

/** A setting's history along main, and what each cluster has of it. */
export interface Blame {
  subject: Subject;
  main: CommitInfo;
  now: ValueNow[];
  /** Newest first. */
  changes: Change[];
}

interface Line {
  facts: GitFacts;
  histories: FileHistories;
  /** Main as of the moment. */
  tip: CommitNode;
}

async function readMain(repository: Repository, { past, asOf }: FleetMoment): Promise<Answer<Line>> {
  const { facts } = repository;
  const tip = resolveRef(repository, { kind: MAIN }, past ? asOf : null);
  if (tip.state === 'unknown' && !facts) return unknown(`Only the repository knows. ${repository.status.note}`);
  if (tip.state !== 'known') return tip;
  if (!facts) return PENDING;
  const histories = historiesOf(facts);
  await histories.readUpTo(facts.main(null) ?? tip.value);
  return known({ facts, histories, tip: tip.value });
}

export async function blameOf(repository: Repository, moment: FleetMoment, text: string): Promise<Answer<Blame>> {
  const failed = (error: unknown): Answer<Line> => unknown(`Main's history can't be read: ${messageOf(error)}`);
  const line = await readMain(repository, moment).catch(failed);
  if (line.state !== 'known') return line;
  const { facts, histories, tip } = line.value;
  const cells = moment.fleet().clusters.flatMap((cluster) => cluster.cells.filter(({ state }) => state !== 'removed'));
  const subject = subjectOf(histories, text, (path) =>
    cells.some(({ module }) => facts.inputs.readsFile(module, path)),
  );
  if (!subject) return unknown('No key, runner type, node pool, file or value on main has gone by that name.');
  const edits = editsOf(subject, tip.generation);
  const newest = histories.lastConfigStep(tip);
  const stepChanges = await histories.stepChangesOf([
    ...new Set([...edits.map(({ step }) => step), ...(newest ? [newest] : [])]),
  ]);
  return known({
    subject,
    main: facts.info(tip),
    now: valuesNow(facts, cells, subject),
    changes: tracedChanges(facts, moment, edits, stepChanges, newest && stepChanges.get(newest)?.config),
  });
}

/** For a search, which never waits: null until main has been read, and asking starts that. */
export function knownSettings({ facts }: Repository, fits: (term: string) => boolean): Suggestion[] | null {
  const tip = facts?.main(null);
  if (!facts || !tip) return [];
  const histories = historiesOf(facts);
  // The history's own page tells why main can't be read.
  if (!histories.hasRead(tip)) histories.readUpTo(tip).catch(() => undefined);
  return histories.isWhole ? suggestions(histories, fits) : null;
}
