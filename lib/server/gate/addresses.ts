import { BlockList, isIP } from 'node:net';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function parseRange(text: string): { address: string; prefix: number } | null {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const bits = familyOf(address) === 'ipv6' ? 128 : 32;
  return isIP(address) && Number(prefix ?? bits) <= bits ? { address, prefix: Number(prefix ?? bits) } : null;
}

/** An IP address, or a range such as `10.0.0.0/8`. */
export function isRange(text: string): boolean {
  return parseRange(text) !== null;
}

/** An IPv4 range also holds its addresses in the form `::ffff:10.0.0.1`, which a socket on `::` reports. */
export function inRanges(ranges: string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const range of ranges.map(parseRange)) {
    if (range) list.addSubnet(range.address, range.prefix, familyOf(range.address));
  }
  return (address) => isIP(address) !== 0 && list.check(address, familyOf(address));
}

const isLoopbackAddress = inRanges(['127.0.0.0/8', '::1']);

/** For an address, or a URL's host name. */
export function isLoopback(host: string): boolean {
  return /(^|\.)localhost\.?$/.test(host) || isLoopbackAddress(host.replace(/^\[(.*)\]$/, '$1'));
}

export function parseUrl(text: string, base?: string): URL | null {
  return URL.canParse(text, base) ? new URL(text, base) : null;
}

export const PUBLIC_URL_FORM = 'Use a URL with no path, such as https://deploys.example.org.';

/** Pages are built to be served from `/`, so a public URL is an origin. */
export function parsePublicUrl(text: string): string | null {
  const url = parseUrl(text);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url.origin : null;
}
