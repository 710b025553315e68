import { z } from 'zod';
import { duration } from '@/lib/core/time/duration-setting';
import { DAY, HOUR } from '@/lib/core/time/time';
import { isLoopback, isRange, parsePublicUrl, parseUrl, PUBLIC_URL_FORM } from './addresses';

const name = z.string().trim().min(1);

function parsed<T>(parse: (text: string) => T | null, fix: string): z.ZodType<T, string> {
  return z.string({ error: fix }).transform((text, context) => {
    const value = parse(text);
    if (value === null) context.addIssue({ code: 'custom', message: fix });
    return value ?? z.NEVER;
  });
}

function parseIssuer(text: string): string | null {
  const url = parseUrl(text);
  return url && (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname))) ? url.href : null;
}

function parseDomain(text: string): string | null {
  return /^@?([^\s@*/]+)$/.exec(text.trim().toLowerCase())?.[1] ?? null;
}

const oidc = z
  .strictObject({
    issuer: parsed(parseIssuer, "Use the provider's issuer URL, which starts with https://."),
    clientId: name,
    clientSecret: z.never('Keep it out of this file: set DEPLOY_AUDIT_OIDC_CLIENT_SECRET instead.').optional(),
    allowedDomains: z
      .array(parsed(parseDomain, 'Use what follows the @ of an address, such as example.org.'))
      .default([]),
    allowedGroups: z.array(name).default([]),
    groupsClaim: name.default('groups'),
    scopes: z.array(name).default(['email', 'profile']),
    sessionLength: duration.refine((length) => length <= 14 * DAY, 'Use a length of at most 14d.').default(12 * HOUR),
  })
  .refine(({ allowedDomains, allowedGroups }) => allowedDomains.length + allowedGroups.length > 0, {
    error: 'Add allowedDomains or allowedGroups; else everyone with an account at the provider would get in.',
  });

const proxy = z.strictObject({
  header: z
    .string()
    .regex(/^[\w-]+$/, "Use the name of the header that holds the user's name, such as X-Forwarded-Email."),
  trustedAddresses: z
    .array(z.string().refine(isRange, 'Use an IP address or a range, such as 10.0.4.0/24.'))
    .min(1, 'List the addresses that the proxy connects from.'),
  signOutUrl: z
    .string()
    .regex(/^(https?:\/)?\//, 'Use a URL or a path, such as /oauth2/sign_out.')
    .optional(),
});

const auth = z.strictObject({
  mode: z.enum(['oidc', 'proxy', 'none']).optional(),
  oidc: oidc.optional(),
  proxy: proxy.optional(),
});

export type AuthSettings = z.infer<typeof auth>;
export type OidcSettings = z.infer<typeof oidc>;
export type ProxySettings = z.infer<typeof proxy>;

/** Keys of the `dashboard` section, as zod schemas. */
export const hostSettings = {
  publicUrl: parsed(parsePublicUrl, PUBLIC_URL_FORM).optional(),
  auth: auth.optional(),
};
