import { DEPLOY } from '@/lib/core/audit-log/event';
import { type Attempt, deployerOf, isInFlight, stepOf, timeOf } from '@/lib/core/audit-log/run';
import type { Reason, RunContext, RunDiagnosis } from '@/lib/core/display/run-context';
import { blocksOf, paragraph, section, type Section } from '@/lib/core/document/document';
import type { PageContext } from '@/lib/core/document/page';
import { followUpOf } from '@/lib/core/fleet/follow-up';
import { healthPath } from '@/lib/core/pages/links';
import type { Seconds } from '@/lib/core/time/time';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';
import { healthOf, nextFor } from './advised';
import { commandsSection, diagnosisBlocks, lookButton, nextSection, seenAt } from './blocks';
import { Diagnoser } from './diagnoser';
import { type DiagnosisNeeds, obstacleTo, targetFor } from './targets';

function overtakenBy(attempt: Attempt | null, step: string): string {
  if (attempt?.status === 'running') return `${deployerOf(attempt)} is deploying ${step} there again`;
  return `${step} has been ${attempt?.status === 'completed' ? 'deployed' : 'tried'} there since`;
}

function reasonOf(kept: Diagnosis, failedAt: Seconds | null): Reason {
  const [first] = kept.causes;
  const opening = first ? 'Likely cause.' : `In the cluster then: ${kept.headline}`;
  return {
    sentence: first ? [{ strong: first.summary }] : null,
    evidence: blocksOf(paragraph([{ strong: opening }, ' ', ...seenAt(kept, failedAt), '.']), ...diagnosisBlocks(kept)),
  };
}

/** What is there now never shares a card with what was seen then. */
function nowSection(fresh: Diagnosis | null, failedAt: Seconds | null, isAlone: boolean, moving: boolean): Section {
  const doubt = isAlone && failedAt !== null && fresh?.takenAt;
  return section(
    { title: 'In the cluster now', aside: fresh ? seenAt(fresh, failedAt) : undefined, width: 'most' },
    doubt ? paragraph('Nothing is kept from when it failed, so this need not be the cause.', 'quiet') : null,
    fresh && paragraph([{ strong: fresh.causes[0]?.summary ?? fresh.headline }]),
    fresh && section({ title: 'Evidence', folded: true }, ...diagnosisBlocks(fresh)),
    lookButton({ label: 'Look again', due: !fresh, moving }),
  );
}

/** Why a run failed or hangs, and what to type next. The cluster is looked at only while it still shows this run. */
export async function diagnosisOfRun(
  needs: DiagnosisNeeds,
  diagnoser: Diagnoser,
  { run, attempt, moment }: RunContext,
  context: PageContext,
): Promise<RunDiagnosis> {
  const step = stepOf(run);
  const target = targetFor(needs, run.cluster, step);
  const failed = run.status === 'failed';
  const failedAt = failed && attempt ? timeOf(attempt) : null;
  const seen = failed ? diagnoser.keptFor(run) : null;
  const kept = seen && (!moment.past || (seen.takenAt ?? 0) <= moment.asOf) ? seen : null;
  const overtaken =
    attempt !== null && (target.attempt?.runId !== attempt.runId || target.attempt.startedAt !== attempt.startedAt);
  const obstacle = moment.past
    ? "This page shows the past, so the cluster isn't looked at."
    : overtaken
      ? `${overtakenBy(target.attempt, step)}, so the cluster no longer shows this run.`
      : obstacleTo(needs, target);
  const troubled = run.extent !== 'nothing' && (failed || isInFlight(run.status));
  const canLook = troubled && obstacle === null;
  const looked = canLook && !(kept && context.paper) ? await diagnoser.forPage(target, context) : null;
  // The page's own first look may be the very one that was then kept.
  const fresh = kept && looked?.takenAt === kept.takenAt ? null : looked;
  const latest = fresh ? healthOf(needs, fresh, target, moment) : kept;
  const isNewest = attempt ? !overtaken : isInFlight(run.status) || followUpOf(run, moment)?.kind === 'open';
  // Advice waits for a look that is on its way, since the look may change it.
  const advises = troubled && isNewest && !moment.past && (latest !== null || !canLook);
  const now =
    kept && !fresh
      ? lookButton({ label: 'Look at the cluster now', due: false, moving: false })
      : nowSection(fresh && latest, failedAt, !kept, attempt?.status === 'running');
  const isReadable = step !== DEPLOY && obstacleTo(needs, target) === null;
  return {
    reason: kept && reasonOf(kept, failedAt),
    now: canLook ? now : null,
    next: advises ? nextSection(nextFor(needs, latest, { ...target, run }, moment)) : null,
    // A later deploy has replaced the pods that the kept commands name.
    commands: commandsSection(target, overtaken ? null : latest, true),
    obstacle: troubled && !kept ? obstacle : null,
    healthLink:
      troubled && !canLook && isReadable
        ? { href: healthPath(run.cluster, step), label: `Is ${step} healthy now?` }
        : null,
  };
}
