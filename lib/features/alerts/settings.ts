import { z } from 'zod';
import { duration } from '@/lib/core/time/duration-setting';
import { MINUTE } from '@/lib/core/time/time';
import { ALERT_KINDS } from './rules/alert';

// No message here repeats what was written: it may be the URL, which is a secret.

export function isWebhookUrl(text: string): boolean {
  return /^https?:\/\/\S+$/i.test(text) && URL.canParse(text);
}

const NAME = 'give the webhook a short name of letters, digits, dashes and underscores';
const VARIABLE = 'write the name of an environment variable, such as SLACK_WEBHOOK_URL, and not its value';
const URL_FORM = 'write a whole URL, which starts with https://';

const variable = z.string(VARIABLE).regex(/^[A-Za-z_]\w*$/, VARIABLE);

/** One item needs no brackets. */
function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const list = z.array(item).min(1, 'list at least one, or leave the key out');
  return z.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : [value]), list);
}

const webhook = z
  .strictObject(
    {
      name: z.string(NAME).regex(/^[\w-]{1,64}$/, NAME),
      format: z.enum(['json', 'slack'], 'write json or slack').default('json'),
      url: z.string(URL_FORM).refine(isWebhookUrl, URL_FORM).optional(),
      urlEnv: variable.optional(),
      secretEnv: variable.optional(),
      events: listOf(z.enum(ALERT_KINDS, `write one of ${ALERT_KINDS.join(', ')}`))
        .nullable()
        .default(null),
      environments: listOf(z.string('write the name of an environment, such as prod')).nullable().default(null),
    },
    'a webhook holds name, and urlEnv or url; see docs/alerts.md',
  )
  .refine(({ url, urlEnv }) => (url === undefined) !== (urlEnv === undefined), 'give either urlEnv or url');

export type WebhookSettings = z.output<typeof webhook>;

/** Keys of the `dashboard` section, as zod schemas. */
export const alertSettings = {
  webhooks: z
    .array(webhook, 'write a list, in which each webhook starts with "- name:"')
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'give each webhook a name of its own')
    .default([]),
  unreadableAfter: duration.default(15 * MINUTE),
};

export type AlertSettings = z.output<z.ZodObject<typeof alertSettings>>;
