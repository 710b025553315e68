import { afterEach, expect, it, vi } from 'vitest';
import { routeTo } from '@/lib/adapters/kube/connect';
import { routeFromEnvironment } from './proxy';

const PROXY = 'http://proxy.test:8080';
const EKS = 'https://ABC.gr7.us-east-1.eks.amazonaws.com';

afterEach(() => vi.unstubAllEnvs());

it.each([
  [',.eks.amazonaws.com', EKS, true],
  [',eks.amazonaws.com', EKS, true],
  ['a.test, *.EKS.amazonaws.com ', EKS, true],
  ['*', EKS, true],
  [',', EKS, false],
  ['ks.amazonaws.com', EKS, false],
  ['a.test', 'https://a.test.', true],
  ['.a.test', 'https://a.test', false],
  ['a.test:443', 'https://a.test', true],
  ['a.test:443', 'https://a.test:6443', false],
  ['10.0.0.0/8', 'https://10.1.2.3', true],
  ['10.0.0.0/8,10.0.0.0/99,2.3', 'https://11.1.2.3', false],
  ['10.1.2.3:6443', 'https://10.1.2.3:6443', true],
  ['fd00::/8', 'https://[fd00::1]', true],
  ['[fd00::1]:443', 'https://[fd00::1]', true],
  ['fd00::1', 'https://[fd00::1]', true],
  ['', 'https://localhost:6443', true],
])('NO_PROXY=%s exempts %s: %s, in either spelling', (list, url, direct) => {
  for (const env of [
    { HTTPS_PROXY: PROXY, NO_PROXY: list, no_proxy: 'other.test' },
    { https_proxy: PROXY, no_proxy: list, NO_PROXY: 'other.test', HTTPS_PROXY: '' },
  ]) {
    expect(routeFromEnvironment(new URL(url), env).proxy?.origin).toBe(direct ? undefined : PROXY);
  }
});

it.each([EKS, 'https://ID.us-east-2.api.aws', 'https://ID.yl4.cn-north-1.eks.amazonaws.com.cn'])(
  'bypasses the proxy for %s, unless a setting or proxy-url says otherwise',
  (address) => {
    vi.stubEnv('HTTPS_PROXY', PROXY);
    const url = new URL(address);
    expect(routeTo(url, undefined, { bypassProxyForEks: true }).proxy).toBeNull();
    expect(routeTo(url, undefined, { bypassProxyForEks: false }).proxy.origin).toBe(PROXY);
    expect(routeTo(url, 'socks5://bastion.test:1080', { bypassProxyForEks: true }).proxy.hostname).toBe('bastion.test');
  },
);

it('keeps the proxy for a host that only looks like EKS', () => {
  vi.stubEnv('HTTPS_PROXY', PROXY);
  expect(
    routeTo(new URL('https://a.eks.amazonaws.com.test'), undefined, { bypassProxyForEks: true }).proxy.origin,
  ).toBe(PROXY);
});

it.each([
  'http://oncall:pass/word@proxy.test',
  'http://oncall:pass%word@proxy.test',
  'ftp://oncall:password@proxy.test',
])('refuses the address %s without quoting it', (HTTPS_PROXY) => {
  expect(() => routeFromEnvironment(new URL(EKS), { HTTPS_PROXY })).toThrow(
    /^HTTPS_PROXY is not the address(?!.*oncall)/,
  );
});
