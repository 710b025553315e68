import { MINUTE, type Seconds } from '@/lib/core/time/time';
import { isTrouble, type Judgement, type Trouble } from './object-health';

const PATIENCE = 10 * MINUTE;
/** A container with no probe is ready for a moment between two crashes, so a shorter recovery proves nothing. */
const PROOF = 30;

export interface Outage {
  state: Trouble;
  since: Seconds;
  /** The object has been in this state for too long. */
  overdue: boolean;
  /** The object was overdue, in this state or an earlier one, and hasn't worked since. */
  lasting: boolean;
  /** One of the object's pods was seen to crash. */
  crashed: boolean;
}

interface Remembered extends Outage {
  progress: number | undefined;
  /** The object has failed again right after it seemed to recover. */
  relapsed: boolean;
  workingSince: Seconds | null;
}

/** Times each object's trouble from one look to the next, since few objects say for how long they have had it. */
export class Outages {
  private isFirstLook = true;
  private before = new Map<string, Remembered>();
  private current = new Map<string, Remembered>();

  get isEmpty(): boolean {
    return this.before.size === 0;
  }

  /** Null for an object that is in no trouble. A guessed beginning is never before `deployedAt`. */
  see(key: string, seen: Judgement, now: Seconds, deployedAt: Seconds | null): Outage | null {
    const last = this.before.get(key);
    const { state, progress, patience = PATIENCE } = seen;
    if (!isTrouble(state)) return last && state === 'working' ? this.recovering(key, last, seen.since, now) : null;
    const guess = this.isFirstLook ? Math.max(seen.since ?? 0, deployedAt ?? 0) || now : now;
    // Only a workload's troubles have a `progress`. The other kinds' are stages of one outage.
    const goesOn = last && last.progress === progress && (last.state === state || progress === undefined);
    const told = Math.min((seen.guessed ? guess : seen.since) ?? now, now);
    const since = goesOn ? last.since : last ? now : told;
    const overdue = now - since >= patience;
    const outage = {
      ...{ state, since, overdue, progress, workingSince: null },
      lasting: overdue || Boolean(last?.lasting),
      crashed: Boolean(seen.crashed || last?.crashed),
      relapsed: Boolean(last?.relapsed || last?.workingSince),
    };
    this.current.set(key, outage);
    return outage;
  }

  /** Forgets the objects that this look didn't see. */
  endLook(): void {
    [this.before, this.current, this.isFirstLook] = [this.current, new Map<string, Remembered>(), false];
  }

  private recovering(key: string, last: Remembered, since: Seconds | null, now: Seconds): Outage | null {
    const workingSince = since ?? last.workingSince ?? now;
    const isDoubted = last.crashed || last.relapsed;
    const mayRelapse = last.state === 'down' && !last.lasting;
    if (now - workingSince >= PROOF || !(isDoubted || mayRelapse)) return null;
    const overdue = last.overdue || (isDoubted && now - last.since >= PATIENCE);
    const outage = { ...last, workingSince, overdue, lasting: last.lasting || overdue };
    this.current.set(key, outage);
    return isDoubted ? outage : null;
  }
}
