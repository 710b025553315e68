import type { Archive } from '@/lib/adapters/archive/archive';
import type { EvidenceTable } from '@/lib/adapters/archive/evidence-table';
import { EvidenceLog } from '@/lib/core/evidence/evidence-log';
import {
  type AcknowledgementsOf,
  asSeen,
  type KeptAcknowledgement,
  type Problem,
  subjectOfProblem,
} from '@/lib/core/fleet/acknowledged';
import type { Acknowledgement } from '@/lib/core/fleet/acknowledgement';
import type { Seconds } from '@/lib/core/time/time';

type Fact = KeptAcknowledgement['fact'];
type Signature = Omit<Acknowledgement, 'at'>;

/** Every acknowledgement that was ever made. An undone one gets an end, so the past still shows it. */
export class Acknowledgements {
  private readonly table: EvidenceTable<Fact> | null;
  private log: EvidenceLog<Fact>;
  private version: number | null | undefined;

  constructor(
    archive: Pick<Archive, 'strictEvidence'> | null,
    private readonly settings: () => { allowAcknowledge: boolean },
  ) {
    this.table = archive?.strictEvidence('acknowledgement') ?? null;
    this.version = this.table?.version;
    this.log = new EvidenceLog(this.table);
  }

  /** Takes in what another server on the same archive has stored. Returns whether anything may have changed. */
  catchUp(): boolean {
    const version = this.table?.version;
    if (version === this.version) return false;
    this.version = version;
    this.log = new EvidenceLog(this.table);
    return true;
  }

  /** For the fleet's moments; null while it is turned off. */
  reader(): AcknowledgementsOf | null {
    if (!this.settings().allowAcknowledge) return null;
    return ({ id, aliases }) => [id, ...aliases].flatMap((name) => this.log.of(name));
  }

  /** Like `end`, it throws, and changes nothing, if the archive can't store it. */
  add(cluster: string, problem: Problem, signature: Signature, now: Seconds): void {
    const fact = { ...signature, problem: asSeen(problem) };
    this.log.put({ cluster, subject: subjectOfProblem(problem), from: now, to: null, readAt: now, fact });
  }

  end(kept: KeptAcknowledgement, now: Seconds): void {
    this.log.put({ ...kept, to: now });
  }
}
