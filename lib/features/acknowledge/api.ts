import { z } from 'zod';
import { readQuery, requireCluster, timeParam } from '@/lib/core/api/query';
import type { RouteRequest } from '@/lib/core/api/route';
import { acknowledgementSchema } from '@/lib/core/api/schemas';
import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { ClusterSpec } from '@/lib/core/catalogue/cluster';
import { badRequest, notFound, RequestError } from '@/lib/core/errors/errors';
import type { FleetStore } from '@/lib/core/feature/feature';
import { covers, type Problem, problemsOf, subjectOfProblem } from '@/lib/core/fleet/acknowledged';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { Acknowledgements } from './acknowledgements';

export interface AcknowledgeNeeds {
  store: FleetStore;
  acknowledgements: Acknowledgements;
}

const LONGEST_NAME = 60;
const LONGEST_NOTE = 500;

/** One line, in which nothing hides or turns the text around it. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim();

export const problemQuery = z.object({
  id: z.string().describe('The cluster.'),
  subject: z.string().describe('The id of a failed or stale run, or the kind of a finding.'),
});

export const acknowledgeQuery = problemQuery.extend({
  by: z
    .string()
    .max(LONGEST_NAME, `is longer than ${LONGEST_NAME} characters`)
    .optional()
    .describe('Your name. A login overrides it.'),
  seen: timeParam.optional().describe("The finding's `at` as you saw it. If there is a newer one, it is refused."),
});

export const acknowledgedSchema = z.object({ acknowledged: acknowledgementSchema.nullable() });
type Answer = z.output<typeof acknowledgedSchema>;

async function readNote(body: AsyncIterable<Uint8Array>): Promise<string> {
  const tooLong = badRequest(`The note is longer than ${LONGEST_NOTE} characters. Shorten it.`);
  let bytes = Buffer.alloc(0);
  for await (const chunk of body) {
    // The rest is read and dropped, so that the refusal can be heard.
    if (bytes.length <= 4 * LONGEST_NOTE) bytes = Buffer.concat([bytes, chunk]);
  }
  const note = oneLine(bytes.toString());
  if (bytes.length > 4 * LONGEST_NOTE || note.length > LONGEST_NOTE) throw tooLong;
  return note;
}

function requireProblem(moment: FleetMoment, { id, subject }: z.output<typeof problemQuery>): [ClusterSpec, Problem] {
  if (!moment.canAcknowledge) {
    throw new RequestError(403, 'turned-off', 'Acknowledging is turned off, by dashboard.allowAcknowledge.');
  }
  const { spec } = requireCluster(moment, id).memory;
  const wanted = moment.run(subject)?.id ?? subject;
  const state = moment.fleet().clusters.find((cluster) => cluster.id === spec.id);
  const problem = state && problemsOf(state).find((one) => subjectOfProblem(one) === wanted);
  if (problem) return [spec, problem];
  throw notFound(`${spec.id} has no open failure, stale deploy or finding "${subject}". It may have been resolved.`);
}

export function catchUp({ store, acknowledgements }: AcknowledgeNeeds): void {
  if (acknowledgements.catchUp()) store.changed();
}

export async function acknowledge(
  needs: AcknowledgeNeeds,
  params: URLSearchParams,
  { body, viewer }: RouteRequest,
): Promise<Answer> {
  const { store, acknowledgements } = needs;
  const query = readQuery(acknowledgeQuery, params);
  const note = await readNote(body);
  catchUp(needs);
  const moment = store.moment();
  const [{ id }, problem] = requireProblem(moment, query);
  if (problem.acknowledged) {
    const message = `${problem.acknowledged.by} has acknowledged it already. Undo that to leave another note.`;
    throw new RequestError(409, 'acknowledged', message);
  }
  if ('kind' in problem && (problem.at ?? 0) > (query.seen ?? Infinity)) {
    throw new RequestError(409, 'changed', 'Something new has happened there. Read it, then acknowledge again.');
  }
  const signature = { by: viewer?.name ?? (oneLine(query.by ?? '') || 'someone'), signedIn: Boolean(viewer), note };
  acknowledgements.add(id, problem, signature, moment.asOf);
  store.changed();
  return { acknowledged: { ...signature, at: moment.asOf } };
}

/** Undoing twice is no error. */
export function undo(needs: AcknowledgeNeeds, params: URLSearchParams): Answer {
  const { store, acknowledgements } = needs;
  catchUp(needs);
  const moment = store.moment();
  const [spec, problem] = requireProblem(moment, readQuery(problemQuery, params));
  const history = moment.history(spec.id) as DeployHistory;
  for (const kept of moment.acknowledgements(spec)) {
    if (covers(kept, problem, history)) acknowledgements.end(kept, moment.asOf);
  }
  store.changed();
  return { acknowledged: null };
}
