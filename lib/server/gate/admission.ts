import type { OidcSettings } from './settings';

export type Claims = Record<string, unknown>;
type Rules = Pick<OidcSettings, 'allowedDomains' | 'allowedGroups' | 'groupsClaim'>;

function hasAllowedDomain({ email }: Claims, { allowedDomains }: Rules): boolean {
  const domain = typeof email === 'string' && /^[^@]+@([^@]+)$/.exec(email)?.[1];
  return !!domain && allowedDomains.includes(domain.toLowerCase());
}

/** Cognito sends the string. Many providers let a user type any address, so an unverified one proves nothing. */
function isVerified(claims: Claims): boolean {
  return claims.email_verified === true || claims.email_verified === 'true';
}

export function isAllowed(claims: Claims, rules: Rules): boolean {
  const groups = [claims[rules.groupsClaim]].flat();
  return (
    (isVerified(claims) && hasAllowedDomain(claims, rules)) || rules.allowedGroups.some((name) => groups.includes(name))
  );
}

export function nameOf(claims: Claims): string {
  const names = [claims.email, claims.preferred_username, claims.name, claims.sub];
  return (names.find((name): name is string => typeof name === 'string' && name !== '') ?? '').slice(0, 254);
}

export function whyNotAllowed(claims: Claims, rules: Rules): string {
  const name = nameOf(claims);
  if (hasAllowedDomain(claims, rules)) return `The provider doesn't say that the address ${name} is verified.`;
  if (rules.allowedGroups.length > 0 && claims[rules.groupsClaim] === undefined) {
    return `${name} isn't allowed in, and the provider sent no "${rules.groupsClaim}" claim.`;
  }
  return `${name} is in none of the allowed domains or groups.`;
}
