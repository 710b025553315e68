import { z } from 'zod';
import { readQuery } from '@/lib/core/api/query';
import { timeSchema } from '@/lib/core/api/schemas';
import { sentences } from '@/lib/core/plan/steps';
import { CAUSE_KINDS, type NextStep, VERDICTS } from '@/lib/core/workloads/diagnosis';
import type { Target } from '@/lib/core/workloads/target';
import type { Advised } from './advised';
import { generalCommands } from './rules/commands';
import { type DiagnosisNeeds, targetFor } from './targets';

export const diagnosisQuery = z.object({
  cluster: z.string(),
  module: z.string().describe('A module, or `base`.'),
});

const causeSchema = z.object({
  kind: z.enum(CAUSE_KINDS).describe('More kinds may be added.'),
  object: z.string().describe('Such as `Deployment/alloy`, `release/keda` or `listener pods`.'),
  summary: z.string(),
  namespace: z.string().nullable(),
  count: z.number().describe('How many pods, nodes or releases show it.'),
  evidence: z.array(z.string()),
  message: z.string().nullable().describe("The cluster's own words."),
  advice: z.string().nullable(),
});

const talliesSchema = z.array(z.object({ what: z.string(), count: z.number() }));

export const diagnosisSchema = z.object({
  cluster: z.string(),
  module: z.string(),
  takenAt: timeSchema.nullable().describe('When the look was taken; null when nothing could be seen.'),
  verdict: z.enum(VERDICTS).describe('An empty `causes` means healthy only when this is `clear`.'),
  headline: z.string(),
  advice: z.string().nullable(),
  causes: z.array(causeSchema).describe('Likeliest first.'),
  nearby: z.array(causeSchema).describe('Trouble of other modules in the same namespaces.'),
  underWay: z.array(z.string()).describe('Rollouts and upgrades that are within their time.'),
  warnings: talliesSchema.describe('Warning events that no cause accounts for.'),
  noise: talliesSchema,
  checked: z.array(z.string()),
  inventory: z.array(z.string()).describe("The module's workloads and releases, well or not."),
  notChecked: z.array(z.string()),
  commands: z.array(z.string()).describe('Read-only, and quoted for a POSIX shell.'),
  next: z.object({
    advice: z.string().nullable().describe('The one thing to do first.'),
    recipes: z
      .array(z.object({ purpose: z.string(), line: z.string() }))
      .describe('A plan\'s steps, which change the cluster. One whose purpose begins with "Or" starts another way.'),
  }),
});

export type DiagnosisBody = z.output<typeof diagnosisSchema>;

/** A recipe always has a line, so what a person must do before one leads its purpose, and the rest ends the advice. */
function nextBody({ advice, steps }: NextStep): DiagnosisBody['next'] {
  const recipes: DiagnosisBody['next']['recipes'] = [];
  let before = '';
  for (const { purpose, line } of steps) {
    if (line) recipes.push({ purpose: sentences(before, purpose), line });
    before = line ? '' : sentences(before, purpose);
  }
  return { advice: sentences(advice, before) || null, recipes };
}

export function diagnosisBody(diagnosis: Advised, target: Target): DiagnosisBody {
  return {
    ...diagnosis,
    next: nextBody(diagnosis.next),
    commands: [...diagnosis.commands, ...generalCommands(target)].map(({ line }) => line),
  };
}

export function targetIn(needs: DiagnosisNeeds, params: URLSearchParams): Target {
  const { cluster, module } = readQuery(diagnosisQuery, params);
  return targetFor(needs, cluster, module);
}
