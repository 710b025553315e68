import { z } from 'zod';
import { parseTime } from '@/lib/core/time/time';

// Only what we use, and as little of it required as can be: GitHub adds statuses, and leaves fields out.

const time = z.string().transform(parseTime).pipe(z.number());
const maybeTime = time.nullable().catch(null);
const maybeText = z.string().nullable().catch(null);
const page = z.url({ protocol: /^https?$/ });
const login = z
  .object({ login: z.string() })
  .transform((user) => user.login)
  .nullable()
  .catch(null);
const repository = z.object({ full_name: z.string() }).transform(({ full_name }) => full_name);
const attempt = z.int().positive().catch(1);

export const runReply = z.object({
  id: z.number(),
  html_url: page,
  head_sha: z.string(),
  head_branch: maybeText,
  status: maybeText,
  conclusion: maybeText,
  run_attempt: attempt,
  created_at: time,
  updated_at: time,
  actor: login,
  triggering_actor: login,
  event: z.string(),
  repository,
  head_repository: repository.nullable().catch(null),
});
export type RunReply = z.infer<typeof runReply>;

/** Only someone with write access can cause these. */
const OWN_EVENTS = ['workflow_dispatch', 'merge_group', 'push', 'schedule'];

/** A pull request runs its own copy of a workflow, with any job names and any output, so we believe none. */
export function isOwnRun(run: RunReply): boolean {
  return OWN_EVENTS.includes(run.event) && run.head_repository === run.repository;
}

const progress = {
  name: z.string(),
  status: z.string(),
  conclusion: maybeText,
  started_at: maybeTime,
  completed_at: maybeTime,
};
const stepReply = z.object(progress);
export type StepReply = z.infer<typeof stepReply>;

export const jobReply = z.object({
  ...progress,
  id: z.number(),
  html_url: page.nullable().catch(null),
  run_attempt: attempt,
  created_at: maybeTime,
  runner_name: maybeText,
  steps: z
    .array(stepReply)
    .nullish()
    .transform((steps) => steps ?? []),
});
export type JobReply = z.infer<typeof jobReply>;

export const reviewReply = z.object({ state: z.string(), user: login });
export type ReviewReply = z.infer<typeof reviewReply>;

/** A reviewer is a person or a team. */
const reviewer = z.object({ login: maybeText, slug: maybeText }).transform(({ login, slug }) => login ?? slug);
export const pendingReply = z.object({
  reviewers: z.array(z.object({ reviewer: reviewer.catch(null) }).transform((entry) => entry.reviewer)).catch([]),
});
export type PendingReply = z.infer<typeof pendingReply>;

export const workflowReply = z.object({
  path: z.string().transform((path) => path.split('/').at(-1) ?? path),
  state: maybeText,
  created_at: maybeTime,
});
export type WorkflowReply = z.infer<typeof workflowReply>;
