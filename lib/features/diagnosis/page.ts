import { z } from 'zod';
import { type AttemptStatus, timeOf } from '@/lib/core/audit-log/run';
import { clusterLink, moduleLink } from '@/lib/core/display/run-table';
import { blocksOf, type Document, section } from '@/lib/core/document/document';
import { definePage, type Page } from '@/lib/core/document/page';
import type { RichText } from '@/lib/core/document/rich-text';
import { namedAlone } from '@/lib/core/fleet/named-clusters';
import { clusterPath, runPath } from '@/lib/core/pages/links';
import type { Target } from '@/lib/core/workloads/target';
import { type Health, healthOf } from './advised';
import { commandsSection, diagnosisBlocks, lookButton, nextSection, seenAt } from './blocks';
import { Diagnoser } from './diagnoser';
import { type DiagnosisNeeds, obstacleTo, targetFor } from './targets';

const OUTCOMES: Record<AttemptStatus, string> = {
  completed: 'completed at',
  failed: 'failed at',
  running: 'has been running since',
  stale: 'has shown no sign of life since',
  abandoned: 'never finished; it began at',
};

function leadOf({ cluster, module, attempt }: Target): RichText {
  const subject = [moduleLink(module), ' on ', clusterLink(cluster.id)];
  if (!attempt) return [...subject, ': no deploy of it is on record.'];
  const deploy = { href: runPath(attempt.runId), label: 'newest deploy' };
  const outcome = [`, ${OUTCOMES[attempt.status]} `, { time: timeOf(attempt) }, '.'];
  return [...subject, ': its ', deploy, ', of ', { commit: attempt.commit }, ...outcome];
}

/** `health` is null until the browser has asked for a look. */
function healthDocument(target: Target, health: Health | null, canLook: boolean): Document {
  const { cluster, module, attempt } = target;
  return {
    title: `Health of ${module} on ${cluster.id}`,
    heading: health?.heading ?? `Is ${module} healthy?`,
    lead: leadOf(target),
    links: [{ href: clusterPath(cluster.id), label: 'Open cluster' }],
    blocks: blocksOf(
      section(
        { title: 'In the cluster now', aside: health ? seenAt(health) : undefined, width: 'half' },
        ...(health ? diagnosisBlocks(health) : []),
        health && nextSection(health.next),
        canLook && lookButton({ label: 'Look again', due: !health, moving: attempt?.status === 'running' }),
      ),
      commandsSection(target, health, false),
    ),
  };
}

export function healthPage(needs: DiagnosisNeeds, diagnoser: Diagnoser): Page {
  return definePage({
    name: 'health',
    path: '/clusters/{id}/health/{module}',
    summary: 'Whether a module is healthy now, from a look at its cluster',
    query: z.object({ id: z.string().describe('A cluster.'), module: z.string() }),
    command: {
      name: 'diagnose',
      renamed: { id: 'cluster' },
      json: '/api/v1/diagnosis',
      logOnly: true,
      needs: ({ id }, moment) => namedAlone({ cluster: id }, moment),
    },
    async document({ id, module }, context) {
      const target = targetFor(needs, id, module);
      const canLook = obstacleTo(needs, target) === null;
      const seen = await (canLook ? diagnoser.forPage(target, context) : diagnoser.diagnose(target));
      return healthDocument(target, seen && healthOf(needs, seen, target, context.moment), canLook);
    },
  });
}
