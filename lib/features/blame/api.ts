import { z } from 'zod';
import { SCRIPT_PATIENCE_MS, whenAnswered } from '@/lib/adapters/git/when-answered';
import { readQuery } from '@/lib/core/api/query';
import { jsonRoute, type Route } from '@/lib/core/api/route';
import { commitInfoSchema, repositorySchema, timeSchema } from '@/lib/core/api/schemas';
import { notFound } from '@/lib/core/errors/errors';
import type { FleetNeeds } from '@/lib/core/feature/feature';
import { fileVerb } from '@/lib/core/git/edit-words';
import { progressOf } from '@/lib/core/git/repository';
import { blameOf, blameQuery } from './blame';
import { ARRIVAL_STATES } from './changes';
import { blameHeadline } from './words';

const file = z.string().describe('Relative to the OSDC folder.');
const key = z.string().nullable().describe('Null for the file as a whole, as where it is no YAML.');
const value = z.string().nullable().describe("As written; null where the key isn't set. A secret's is `(hidden)`.");

const arrival = z.object({
  cluster: z.string(),
  state: z.enum(ARRIVAL_STATES),
  since: timeSchema.nullable().describe('When the last of its modules got the change. Null unless it `arrived`.'),
  orEarlier: z.boolean().describe("What it held before `since` can't be told."),
  runId: z.string().nullable(),
  overtaken: z.boolean().describe('The same deploy brought a later change of the key.'),
  why: z.string().nullable().describe('Why it is `unknown`.'),
  modules: z.array(z.object({ module: z.string(), since: timeSchema.nullable() })),
});

export const blameSchema = z.object({
  summary: z.string(),
  repository: repositorySchema,
  copies: z.array(file).describe("Definitions that fit, and that no cluster's module reads. They are left out."),
  now: z
    .array(
      z.object({
        file,
        key,
        cluster: z.string(),
        module: z.string(),
        value,
        overrides: z.boolean().describe("The cluster's own block sets it."),
        commit: z.string().nullable().describe("The module's last good version."),
        unsettled: z.boolean().describe("A later deploy that hasn't completed may have applied another value."),
        why: z.string().nullable().describe('Set where the value is unknown.'),
      }),
    )
    .describe('What each module that reads it was last deployed with.'),
  changes: z
    .array(
      z.object({
        commit: commitInfoSchema,
        file,
        key,
        overrideOf: z.string().nullable().describe('The cluster in whose block of the clusters file the key stands.'),
        from: value,
        to: value,
        fileChange: z.string().nullable().describe('In words, such as `added` or `renamed from …`.'),
        clusters: z.array(arrival).describe('Those that it concerns.'),
      }),
    )
    .describe('Along main, newest first.'),
});

type BlameBody = z.output<typeof blameSchema>;

export async function blameAnswer({ store, repository }: FleetNeeds, params: URLSearchParams): Promise<BlameBody> {
  const { q, at } = readQuery(blameQuery, params);
  const blame = await whenAnswered(repository, () => blameOf(repository, store.moment(at), q), SCRIPT_PATIENCE_MS);
  if (blame.state !== 'known') {
    throw notFound(`Nothing is known of ${q}. ${'why' in blame ? blame.why : 'The repository is still being read.'}`);
  }
  const { headline, detail } = blameHeadline(q, blame.value);
  return {
    summary: `${headline} ${detail}`.trim(),
    repository: progressOf(repository),
    copies: blame.value.subject.copies,
    now: blame.value.now,
    changes: blame.value.changes.map(({ commit, edit, value: edited, clusters }) => {
      const { key = null, cluster: overrideOf = null, from = null, to = null } = edited ?? {};
      return { commit, file: edit.path, key, overrideOf, from, to, fileChange: fileVerb(edit), clusters };
    }),
  };
}

export function blameRoute(needs: FleetNeeds): Route {
  return jsonRoute({
    id: 'getBlame',
    path: '/api/v1/blame',
    summary: "A setting's history, and when each cluster got each change",
    parameters: blameQuery,
    body: { name: 'Blame', schema: blameSchema },
    answer: (params) => blameAnswer(needs, params),
  });
}
