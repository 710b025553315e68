import type { Database } from '@/lib/adapters/archive/database';
import { EvidenceTable, type Statement } from '@/lib/adapters/archive/evidence-table';
import { SCOPE_TOLERANCE } from '@/lib/core/audit-log/attempts';
import { type Attempt, timeOf } from '@/lib/core/audit-log/run';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { attachedTo, type Evidence, spanOf } from '@/lib/core/evidence/evidence';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import type { Diagnosis } from '@/lib/core/workloads/diagnosis';

/** What was seen after each failure. */
export class KeptDiagnoses {
  private readonly log: EvidenceLog<Diagnosis>;
  private readonly unsaved: Statement[] = [];

  constructor(private readonly database: Database | null) {
    this.log = new EvidenceLog(
      database && new EvidenceTable(database, 'diagnosis', (_, row) => this.unsaved.push(row)),
    );
  }

  find(cluster: Pick<ClusterSpec, 'id' | 'aliases'>, attempt: Attempt): Diagnosis | null {
    const failedThen = ({ to }: Evidence<Diagnosis>): boolean =>
      Math.abs((to ?? 0) - timeOf(attempt)) <= SCOPE_TOLERANCE;
    return attachedTo(attempt, this.log.about(cluster, attempt.module)).find(failedThen)?.fact ?? null;
  }

  add(attempt: Attempt, diagnosis: Diagnosis): void {
    const { cluster, module: subject, takenAt } = diagnosis;
    this.log.put({ cluster, subject, ...spanOf(attempt), readAt: takenAt ?? timeOf(attempt), fact: diagnosis });
    this.save();
  }

  save(): void {
    try {
      for (const statement of this.unsaved) this.database?.run(...statement);
      this.unsaved.length = 0;
    } catch {
      // The archive warns of its disk by itself, and the next change tries again.
    }
  }
}
