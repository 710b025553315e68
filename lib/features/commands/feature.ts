import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { readQuery } from '@/lib/core/api/query';
import { jsonRoute, type Route } from '@/lib/core/api/route';
import { knownNames, NAME_KINDS } from '@/lib/core/display/known-names';
import { type Ask, BAD_USAGE, type CommandDescription, type Question, type Reply } from '@/lib/core/document/command';
import type { Page, ShownPage } from '@/lib/core/document/page';
import { shortTerminalOf, terminalOf } from '@/lib/core/document/terminal';
import { badRequest, isRequestError, RequestError } from '@/lib/core/errors/errors';
import type { Feature, FleetNeeds, Warnings } from '@/lib/core/feature/feature';
import type { Seconds } from '@/lib/core/time/time';
import { commandName, describeCommand, flagName, jsonRouteOf, parametersOf } from './describe';
import { documentJson } from './document-json';
import { followLink, linkAmong, settleTimes } from './pasted';

interface CommandNeeds extends FleetNeeds {
  warnings: Warnings;
  pages: Page[];
  routes: Route[];
  show: (page: Page, params: URLSearchParams, patienceMs: number) => Promise<ShownPage>;
  /** The paths of our pages that a pasted text leads to. */
  found: (text: string) => string[];
  /** Null for a server, which follows every source anyway. */
  once: { readClusters(ids: string[]): Promise<void>; readWorkloads(): Promise<void> } | null;
}

/** A server that has just started knows too little to answer. Past this, it says what it hasn't read. */
const STARTING_MS = 20_000;

const unknownToUs = (what: string): RequestError => new RequestError(404, 'unknown-command', `It has no ${what}.`);

function paramsOf(page: Page, { command, given }: Question): URLSearchParams {
  const names = Object.keys(parametersOf(page));
  const pairs = Object.entries(given).map(([flag, value]) => {
    const name = names.find((one) => flagName(page, one) === flag);
    if (!name) throw unknownToUs(`--${flag} for ${command}`);
    // An unset variable in a script would otherwise widen the question.
    if (!value.trim()) throw badRequest(`The value of ${flag} is empty.`);
    return [name, value.trim()];
  });
  return new URLSearchParams(pairs);
}

/** Contacts the clusters that the answer needs, and no others. */
async function readFor({ store, once }: CommandNeeds, page: Page, params: URLSearchParams): Promise<void> {
  if (!once) {
    for (const end = Date.now() + STARTING_MS; !store.ready && Date.now() < end;) await sleep(100);
    return;
  }
  const everyCluster = store.moment().known.map(({ memory }) => memory.spec.id);
  const query = readQuery(page.query, params);
  const read = new Set<string>();
  const needed = (): string[] => {
    const moment = store.moment(query.at as Seconds | undefined);
    const ids = linkAmong(params) ? null : page.command?.needs?.(query, moment);
    // Only the whole fleet can tell that a name is unknown.
    const isDoubtful = (kind: (typeof NAME_KINDS)[number]): boolean =>
      kind !== 'cluster' && params.has(kind) && !knownNames(store.moment(), kind).includes(params.get(kind) ?? '');
    const isDone = ids?.every((id) => read.has(id));
    return (!ids || (isDone && NAME_KINDS.some(isDoubtful)) ? everyCluster : ids).filter((id) => !read.has(id));
  };
  const readLogs = async (): Promise<void> => {
    for (let ids = needed(); ids.length; ids = needed()) {
      for (const id of ids) read.add(id);
      await once.readClusters([...new Set(ids)]);
    }
  };
  await readLogs();
  if (page.command?.logOnly) return;
  await once.readWorkloads();
  await readLogs();
}

async function jsonOf(needs: CommandNeeds, page: Page, params: URLSearchParams, patienceMs: number): Promise<unknown> {
  const route = jsonRouteOf(page, needs.routes);
  if (!route) return documentJson(await needs.show(page, params, patienceMs));
  const own = [...params].filter(([name]) => name in page.query.shape && !page.command?.fixed?.[name]);
  const named = own.map(([name, value]) => [
    name in (route.operation?.parameters?.shape ?? {}) ? name : flagName(page, name),
    value,
  ]);
  const [stray] = named.find(([name = '']) => !(name in (route.operation?.parameters?.shape ?? {}))) ?? [];
  if (stray) throw badRequest(`--${stray} is only for the text. Leave it out, or --json.`);
  const request = {
    body: new Blob().stream() as AsyncIterable<Uint8Array>,
    signal: new AbortController().signal,
    viewer: null,
  };
  return whenAnswered(needs.repository, () => route.answer(new URLSearchParams(named), request), patienceMs);
}

async function replyTo(needs: CommandNeeds, page: Page, question: Question): Promise<Reply> {
  const { store, repository, warnings, pages, found, once } = needs;
  const patienceMs = once ? Infinity : SCRIPT_PATIENCE_MS;
  const params = paramsOf(page, question);
  const assumed = settleTimes(page, params, store.now());
  await readFor(needs, page, params);
  if (linkAmong(params)) {
    await whenAnswered(repository, () => found(linkAmong(params)?.[1].href ?? ''), patienceMs);
    followLink(page, pages, params, found);
  }
  for (const [name, value] of Object.entries(page.command?.fixed ?? {})) params.set(name, value);

  const textOf = question.form === 'whole' || params.has('limit') ? terminalOf : shortTerminalOf;
  const answer = async (): Promise<Reply> => {
    const output =
      question.form === 'json'
        ? JSON.stringify(await jsonOf(needs, page, params, patienceMs), null, 2)
        : textOf(await needs.show(page, params, patienceMs), question.width);
    const query = readQuery(page.query, params);
    const outcome = page.command?.outcome?.(query, store.moment(query.at as Seconds | undefined), params);
    const told = [...assumed, ...warnings.all, ...(outcome?.warnings ?? [])];
    return { exitCode: 0, complaint: '', ...outcome, output, warnings: told };
  };
  return whenAnswered(repository, answer, patienceMs);
}

const replySchema = z.object({
  output: z.string().describe('For stdout.'),
  warnings: z.array(z.string()),
  complaint: z.string().describe("For stderr: why the exit code isn't 0."),
  exitCode: z.number(),
});

const questionQuery = z.object({
  command: z.string().describe('A command that reads. Its arguments and flags are further parameters, by name.'),
  form: z.enum(['short', 'whole', 'json']).default('short').describe('`whole` is `--all`.'),
  width: z.coerce.number().int().min(1).optional().describe("The terminal's columns."),
});

/** Each page as a command. The same code answers in the command's own process and on a server. */
export function commandsFeature(needs: CommandNeeds): Feature & { ask: Ask; describe(): CommandDescription[] } {
  const ask: Ask = async (question) => {
    const page = needs.pages.find((one) => commandName(one) === question.command);
    if (!page) throw unknownToUs(`command ${question.command}`);
    return replyTo(needs, page, question).catch((error: unknown) => {
      if (!isRequestError(error) || error.code === 'unknown-command') throw error;
      return { output: '', warnings: needs.warnings.all, exitCode: BAD_USAGE, complaint: `error: ${error.message}` };
    });
  };
  const route = jsonRoute({
    id: 'runCommand',
    path: '/api/v1/commands/{command}',
    summary: 'What a command prints, as `--server` asks for it',
    parameters: questionQuery,
    body: { name: 'CommandReply', schema: replySchema },
    answer(params) {
      const given = [...params].filter(([name]) => !(name in questionQuery.shape));
      return ask({ ...readQuery(questionQuery, params), given: Object.fromEntries(given) });
    },
  });
  return { ask, routes: [route], describe: () => needs.pages.map((page) => describeCommand(page, needs.routes)) };
}
