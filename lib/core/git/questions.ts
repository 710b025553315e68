import { messageOf } from '@/lib/core/errors/errors';
import { type Answer, known, PENDING, unknown } from './answer';

const ROOM = 20_000;

interface Question<T> {
  answer: Answer<T>;
  load: () => Promise<T>;
  /** Asked since the last clearing out. */
  wanted: boolean;
}

/** Work in the background, and word of when it has changed an answer. */
export interface Background {
  track(work: Promise<unknown>): void;
  answered(): void;
}

/** Questions of one kind about a pair of names. Asking never waits: it returns what is known, and starts the search. */
export class Questions<T> {
  // Nested, since joining 20,000 pairs into keys would cost more than all the look-ups.
  private readonly asked = new Map<string, Map<string, Question<T>>>();
  private size = 0;

  constructor(
    private readonly background: Background,
    private readonly load: (first: string, second: string) => Promise<T>,
  ) {}

  ask(first: string, second = ''): Answer<T> {
    let row = this.asked.get(first);
    if (!row) this.asked.set(first, (row = new Map<string, Question<T>>()));
    let question = row.get(second);
    if (!question) {
      question = { answer: PENDING, load: () => this.load(first, second), wanted: true };
      row.set(second, question);
      this.size++;
      this.pursue(question);
    }
    question.wanted = true;
    return question.answer;
  }

  /** Asks again what had no answer; the old reason stands meanwhile. Past its room, it drops what nobody asks. */
  review(): void {
    const isCrowded = this.size > ROOM;
    for (const [first, row] of this.asked) {
      for (const [second, question] of row) {
        if (isCrowded && !question.wanted) this.size -= Number(row.delete(second));
        else if (question.answer.state === 'unknown') this.pursue(question);
        if (isCrowded) question.wanted = false;
      }
      if (row.size === 0) this.asked.delete(first);
    }
  }

  private pursue(question: Question<T>): void {
    const settle = (answer: Answer<T>): void => {
      const before = question.answer;
      if (before.state === 'known') return;
      if (before.state === 'unknown' && answer.state === 'unknown' && before.why === answer.why) return;
      question.answer = answer;
      this.background.answered();
    };
    const asSentence = (error: unknown): string =>
      error instanceof Error && error.name === 'GitError' ? `git failed: ${error.message}.` : messageOf(error);
    this.background.track(
      question.load().then(
        (value) => settle(known(value)),
        (error: unknown) => settle(unknown(asSentence(error))),
      ),
    );
  }
}
