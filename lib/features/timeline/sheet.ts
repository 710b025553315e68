import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { lengthOf } from '@/lib/core/audit-log/progress';
import { type Run, stepOf } from '@/lib/core/audit-log/run';
import type { RunPosition } from '@/lib/core/audit-log/run-filter';
import type { PageContext, Sheet } from '@/lib/core/document/page';
import { type Columns, sheetOf, timeCell } from '@/lib/core/document/sheet';
import { auditOf, type RunAudit, uncheckedNotes } from '@/lib/core/exceptions/exceptions';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Repository } from '@/lib/core/git/repository';
import { runPath } from '@/lib/core/pages/links';
import { isChange, isUncompared, shippedBy, type ShippedStep } from '@/lib/core/shipped/shipment';
import { commitsCell } from '@/lib/core/shipped/summary';
import { isoTime } from '@/lib/core/time/time';
import type { TimelineQuery } from './query';
import { selectRuns, unreadClusters, unreadNotes } from './select-runs';

const RUNS_PER_BATCH = 250;

interface SheetRow {
  run: Run;
  environment: string;
  length: number | null;
  shipped: ShippedStep[];
  audit: RunAudit;
}

function timelineColumns(url: (path: string) => string): Columns<SheetRow> {
  return {
    started_at: ({ run }) => isoTime(run.startedAt),
    finished_at: ({ run }) => timeCell(run.finishedAt),
    duration_seconds: ({ run, length }) => (run.finishedAt === null ? null : length),
    cluster: ({ run }) => run.cluster,
    environment: ({ environment }) => environment,
    kind: ({ run }) => run.kind,
    status: ({ run }) => run.status,
    step: ({ run }) => stepOf(run),
    modules: ({ run }) => run.attempts.map(({ module }) => module).join(' '),
    commit: ({ run }) => run.commit,
    branch: ({ run }) => run.branch,
    user: ({ run }) => run.user,
    id: ({ run }) => run.id,
    link: ({ run }) => url(runPath(run.id)),
    ci_actor: ({ run }) => run.ci?.actor,
    ci_url: ({ run }) => run.ci?.url,
    ci_error: ({ run }) => run.ci?.error?.kind,
    changed_modules: ({ shipped }) => shipped.flatMap((step) => (isChange(step) ? step.module : [])).join(' '),
    not_compared: ({ shipped }) => shipped.flatMap((step) => (isUncompared(step) ? step.module : [])).join(' '),
    shipped_commits: ({ shipped }) => commitsCell(shipped),
    exceptions: ({ audit }) => audit.exceptions.map(({ kind }) => kind).join(' '),
    not_checked: ({ audit }) => uncheckedNotes([audit], false).join(' '),
  };
}

async function* runBatches(
  moment: FleetMoment,
  repository: Repository,
  query: TimelineQuery,
): AsyncGenerator<SheetRow[]> {
  const rowOf = (run: Run): SheetRow => {
    const history = moment.history(run.cluster);
    return {
      run,
      environment: moment.spec(run.cluster)?.environment ?? '',
      length: history && lengthOf(run, history),
      shipped: shippedBy(run, moment, repository),
      audit: auditOf(run, moment, repository),
    };
  };
  let { cursor } = query;
  const batch = (): { rows: SheetRow[]; next: RunPosition | null } => {
    const { runs, next } = selectRuns(moment, repository, { ...query, cursor }, { withUnchecked: true });
    return { rows: runs.map(rowOf), next };
  };
  do {
    const { rows, next } = await whenAnswered(repository, batch, SCRIPT_PATIENCE_MS);
    yield rows;
    cursor = next ?? undefined;
  } while (cursor);
}

/** A row with no run for each cluster that an audit couldn't check, so that its file never reads as a clean one. */
function unreadRows(moment: FleetMoment, query: TimelineQuery): Record<string, string>[] {
  if (!query.exception) return [];
  return Object.entries(unreadClusters(moment, query, query.from)).flatMap(([environment, ids]) =>
    ids.map((cluster) => ({ cluster, environment, not_checked: unreadNotes({ [environment]: [cluster] }).join(' ') })),
  );
}

/** Every run that the filters leave, not only a page of them. */
export function timelineSheet(repository: Repository, asked: TimelineQuery, { moment, url }: PageContext): Sheet {
  const query = { ...asked, cursor: undefined, limit: RUNS_PER_BATCH };
  const sheet = sheetOf(timelineColumns(url), runBatches(moment, repository, query));
  async function* batches(): Sheet['batches'] {
    for await (const rows of { [Symbol.asyncIterator]: () => sheet.batches }) yield rows;
    const unread = unreadRows(moment, query);
    if (unread.length) yield unread.map((row) => sheet.header.map((column) => row[column]));
  }
  return { ...sheet, batches: batches() };
}
