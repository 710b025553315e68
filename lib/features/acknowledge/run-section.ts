import type { RunContext } from '@/lib/core/display/run-context';
import { paragraph, section, type Section } from '@/lib/core/document/document';
import { acknowledgementOf, type KeptAcknowledgement, problemOfRun } from '@/lib/core/fleet/acknowledged';
import { acknowledgedBy } from '@/lib/core/fleet/acknowledgement';

/** It stays on the run's page once the problem has ended. */
export function acknowledgedSection({ run, history, moment }: RunContext): Section | null {
  const spec = moment.spec(run.cluster);
  const isOfRun = ({ fact: { problem } }: KeptAcknowledgement): boolean =>
    problem.kind !== 'finding' && history.runByAnyId(problem.runId)?.id === run.id;
  const open = problemOfRun(run, moment.state(run.cluster));
  const kept = spec && moment.acknowledgements(spec).findLast(isOfRun);
  const acknowledged = open ? open.acknowledged : kept && acknowledgementOf(kept);
  if (!acknowledged) return null;
  const { at, note } = acknowledged;
  return section(
    'Acknowledged',
    paragraph([`By ${acknowledgedBy(acknowledged)}, at `, { time: at }, note ? `: ${note}` : '.']),
  );
}
