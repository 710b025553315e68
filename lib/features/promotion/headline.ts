import { isDated } from '@/lib/core/fleet/cluster';
import type { Fleet } from '@/lib/core/fleet/fleet';
import { capitalized, listed, spelled } from '@/lib/core/text/words';
import type { Plan, PlannedCommit } from './plan';

export function isHighRisk({ info }: PlannedCommit): boolean {
  return /^\W*(high|critical)/i.test(info.risk ?? '');
}

/** All or part of its change has not run on staging. */
export function isUntried({ reverted, staging }: PlannedCommit): boolean {
  return !reverted && (staging.state === 'never' || staging.unstaged.length > 0);
}

function obstacleClause({ obstacles }: Plan): string {
  return obstacles.length ? `${spelled(obstacles.length, 'thing stands', 'things stand')} in the way` : '';
}

/** The answer in one sentence, and what qualifies it. */
export function promotionHeadline(
  plan: Plan,
  moment: Pick<Fleet, 'asOf' | 'past'>,
  pending: boolean,
): { heading: string; lead: string } {
  const { main, clusters, commits } = plan;
  const inTheWay = obstacleClause(plan);
  const alone = inTheWay && `${capitalized(inTheWay)}.`;
  if (clusters.length === 0) return { heading: 'There is no prod cluster.', lead: 'Give one `environment: prod`.' };
  if (main.state === 'unknown')
    return { heading: "We can't tell what a prod deploy would ship.", lead: `${main.why} ${alone}`.trim() };
  if (main.state === 'pending' || pending) return { heading: 'Asking git what a prod deploy would ship…', lead: alone };

  const having = (...changes: string[]): typeof clusters =>
    clusters.filter(({ modules }) => modules.some(({ change }) => changes.includes(change)));
  const ids = (some: typeof clusters): string[] => some.map(({ state }) => state.id);
  const [changing, unclear] = [ids(having('changed', 'new')), ids(having('unknown'))];
  const dated = ids(clusters.filter(({ state }) => isDated(state, moment)));
  const count = (test: (commit: PlannedCommit) => boolean, one: string, several: string): string | false => {
    const { length } = commits.filter(test);
    return length > 0 && `${capitalized(spelled(length, one, several))}.`;
  };
  const lead = [
    count(isUntried, 'commit has changes that never ran on staging', 'commits have changes that never ran on staging'),
    count(isHighRisk, 'commit is marked high risk', 'commits are marked high risk'),
    count(
      ({ staging }) => staging.state === 'unknown',
      "commit can't be traced on staging",
      "commits can't be traced on staging",
    ),
    unclear.length > 0 && `We can't tell all that would change on ${listed(unclear, 3)}.`,
    dated.length > 0 && `That rests on older data for ${listed(dated, 3)}.`,
  ]
    .filter(Boolean)
    .join(' ');

  const isBlind = clusters.every(({ state }) => state.cells.every((cell) => cell.state === 'unknown'));
  if (isBlind) return { heading: "We can't tell what a prod deploy would ship.", lead: `${lead} ${alone}`.trim() };
  const where = changing.length === 1 ? listed(changing) : spelled(changing.length, 'cluster');
  const ships = commits.length
    ? `would ship ${spelled(commits.length, 'commit')} to ${where}`
    : changing.length
      ? `would change ${where}`
      : `would change nothing${unclear.length ? ' that we can see' : ''}`;
  const rest = inTheWay || (changing.length ? 'we see nothing in the way' : '');
  return { heading: `A prod deploy ${ships}${rest && `; ${rest}`}.`, lead };
}
