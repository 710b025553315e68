import { setTimeout as sleep } from 'node:timers/promises';
import { ServerDown } from '@/lib/adapters/dashboard/ask-server';
import { type Ask, NOT_YET, type Question, type Reply } from '@/lib/core/document/command';
import { terminalText } from '@/lib/core/text/outside-text';

const [LEAST_PAUSE_MS, MOST_PAUSE_MS] = [2000, 60_000];

const tell = (text: string): boolean => process.stderr.write(`${terminalText(text.split('\n'))}\n`);

/** Prints a reply, and gives its exit code. */
export async function print({ output, warnings, complaint, exitCode }: Reply): Promise<number> {
  if (warnings.length) {
    const { log } = await import('@/lib/adapters/log/log');
    for (const warning of warnings) log.warn(warning);
  }
  if (output) process.stdout.write(`${output}\n`);
  if (complaint) tell(complaint);
  return exitCode;
}

/** Asks until the reply is final or the time is up. Progress goes to stderr whenever it changes. */
export async function keepAsking(ask: Ask, question: Question, seconds: number): Promise<Reply> {
  const deadline = Date.now() + seconds * 1000;
  let last: Reply | undefined;
  let progress = '';
  for (;;) {
    const began = Date.now();
    // The first answer is always awaited, so that a timeout of 0 asks once.
    const timeUp = last ? [sleep(Math.max(deadline - began, LEAST_PAUSE_MS), null, { ref: false })] : [];
    const reply = await Promise.race([ask(question), ...timeUp]).catch((error: unknown) => {
      if (error instanceof ServerDown) return error;
      throw error;
    });
    if (reply && !(reply instanceof ServerDown)) {
      if (reply.exitCode !== NOT_YET) return reply;
      last = reply;
    }
    const news = reply instanceof ServerDown ? `${reply.message} Trying again.` : (reply?.complaint ?? progress);
    if (news !== progress) tell(`${new Date().toISOString().slice(11, 19)} UTC  ${news}`);
    progress = news;
    if (Date.now() >= deadline) {
      if (!last) throw reply as ServerDown;
      return { ...last, exitCode: 1, complaint: 'The time is up.' };
    }
    // With no server each look reads the clusters anew, so a slow look is followed by a long pause.
    const pause = reply instanceof ServerDown ? 0 : Math.min(10 * (Date.now() - began), MOST_PAUSE_MS);
    await sleep(Math.min(Math.max(pause, LEAST_PAUSE_MS), deadline - Date.now()));
  }
}
