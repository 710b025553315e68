import { NO_REF, readRef } from '@/lib/core/api/pasted-ref';
import { isCommitFilter } from '@/lib/core/api/query';
import { knownNames, NAME_KINDS, unknownName } from '@/lib/core/display/known-names';
import type { Page } from '@/lib/core/document/page';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { shortCommit } from '@/lib/core/git/commit';
import { MAIN, resolveRef } from '@/lib/core/git/git-ref';
import { alike } from '@/lib/core/text/alike';
import { DAY, formatUtc, parseTime, type Seconds } from '@/lib/core/time/time';
import { readWrittenTime, timeInUrl } from '@/lib/core/time/written-time';
import { nameOptionsOf } from './show';

type Change = Record<string, string | null>;

export interface LinkProblem {
  /** As the API has it: 404 for a name that nothing has, and 400 for the rest. */
  status: number;
  heading: string;
  why: string;
  /** Changes to the link that would put it right. */
  suggestions: { label: string; change: Change }[];
}

/** What is true of a page's query, whichever page it is. */
export interface LinkCheck {
  /** The same query as we would write it, where it differs: a pasted time, a name in another case. */
  rewrite: Change | null;
  problem: LinkProblem | null;
  /** The time that `at` names. */
  at: { time: Seconds; future: boolean } | null;
  /** Its `from` and `to` name the sides of a comparison, and are no times. */
  sides: boolean;
  presentOnly: boolean;
}

const FILTERS = [...NAME_KINDS, 'status', 'commit', 'baseline', 'differences', 'from', 'to', 'at'];

function rewrittenTime(text: string, now: Seconds, name: string): Change {
  if (parseTime(text) !== null) return {};
  if (text.toLowerCase() === 'now' && name !== 'from') return { [name]: null };
  const time = readWrittenTime(text, now);
  // One that can't be read is the page's own to refuse.
  return 'at' in time ? { [name]: timeInUrl(time) } : {};
}

/** A page would pass over `env=prod`, and show the whole fleet. Other parameters, such as a mailer's, do no harm. */
function misspeltFilter(name: string, value: string): LinkProblem | null {
  const text = name.toLowerCase();
  const meant = FILTERS.find(
    (filter) =>
      [filter, `${filter}s`].includes(text) ||
      (text.length > 2 && filter.startsWith(text)) ||
      (text.length > 5 && Math.abs(text.length - filter.length) < 2 && alike(text, [filter]).length > 0),
  );
  if (!meant || FILTERS.includes(name)) return null;
  const suggestions = [{ label: `${meant}=${value}`, change: { [name]: null, [meant]: value } }];
  return { status: 400, heading: `There is no filter named ${name}.`, why: `Did you mean ${meant}?`, suggestions };
}

function backwardsRange({ from, to, at }: Record<string, string | undefined>, now: Seconds): LinkProblem | null {
  const [start, end, moment] = [parseTime(from ?? ''), parseTime(to ?? ''), parseTime(at ?? '')];
  if (!from || start === null) return null;
  if (to && end !== null && start > end + (to.includes(':') ? 0 : DAY - 1)) {
    const suggestions = [{ label: 'Swap them', change: { from: to, to: from } }];
    return {
      status: 400,
      heading: 'To is before From.',
      why: `${formatUtc(end)} is before ${formatUtc(start)}.`,
      suggestions,
    };
  }
  if (at && moment !== null && start > moment) {
    const suggestions = [{ label: 'Swap them', change: { from: at, at: from } }];
    const why = `The page's moment, ${formatUtc(moment)}, is before ${formatUtc(start)}.`;
    return { status: 400, heading: 'To is before From.', why, suggestions };
  }
  const why = `It is ${formatUtc(now)} now.`;
  return start > now ? { status: 400, heading: 'From is in the future.', why, suggestions: [] } : null;
}

/** The filter takes a hash, so a pull request, a link or a row becomes its commit's. */
function pastedHash({ store, repository }: FleetNeeds, text: string): string | LinkProblem {
  const ref = readRef(text, store.moment(), repository);
  if (ref?.kind === 'hash') return shortCommit(ref.hash);
  const found = ref && resolveRef(repository, ref, null);
  if (found?.state === 'known') return shortCommit(found.value.sha);
  const why = !found ? NO_REF : found.state === 'unknown' ? found.why : 'Git is still being asked. Try again.';
  return { status: 400, heading: "That commit can't be found.", why, suggestions: [] };
}

export function checkLink(needs: FleetNeeds, page: Page, params: URLSearchParams): LinkCheck {
  const { store } = needs;
  const given = [...params].map(([name, text]) => [name, text.trim()] as const);
  const options = nameOptionsOf(page);
  const query: Record<string, string | undefined> = Object.fromEntries(given);
  const [now, hasRange] = [store.now(), (page.filters?.from?.control ?? 'time') === 'time'];
  const rewrite: Change = {};
  const problems = given.map(([name, value]) => misspeltFilter(name, value));

  for (const name of hasRange ? ['at', 'from', 'to'] : ['at']) {
    if (query[name]) Object.assign(rewrite, rewrittenTime(query[name], now, name));
  }
  if (hasRange) problems.push(backwardsRange(query, now));

  const hash = query.commit && !isCommitFilter(query.commit) ? pastedHash(needs, query.commit) : null;
  if (typeof hash === 'string') rewrite.commit = hash;
  else problems.push(hash);

  for (const param of [...NAME_KINDS, 'baseline'] as const) {
    const [value, kind] = [query[param], param === 'baseline' ? 'cluster' : param];
    const isKeyword =
      param === 'baseline' ? value === MAIN : param === 'environment' && value === 'all' && options.everyEnvironment;
    const clusterByPart = param === 'cluster' && options.clusterByPart;
    const problem = value && !isKeyword && unknownName(store, kind, value, { clusterByPart });
    if (!problem) continue;
    const spellings = [value.toLowerCase(), value.toLowerCase().replace(/^(@|origin\/)/, '')];
    const names = [...knownNames(store.moment(), kind), ...(param === 'baseline' ? [MAIN] : [])];
    const same = names.find((name) => spellings.includes(name.toLowerCase()));
    const suggestions = problem.suggestions.map((name) => ({ label: name, change: { [param]: name } }));
    if (same) rewrite[param] = same;
    else problems.push({ ...problem, status: 404, suggestions });
  }

  const time = parseTime(query.at ?? '');
  return {
    rewrite: Object.keys(rewrite).length ? rewrite : null,
    problem: problems.find(Boolean) ?? null,
    at: time === null ? null : { time, future: time > now },
    sides: !hasRange,
    presentOnly: !('at' in page.query.shape),
  };
}
