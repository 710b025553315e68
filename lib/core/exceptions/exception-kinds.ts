/** The ways in which a prod deploy can leave the usual path. */
export const EXCEPTION_KINDS = ['off-main', 'by-hand', 'preflight-skipped', 'skipped-staging'] as const;
export type ExceptionKind = (typeof EXCEPTION_KINDS)[number];

export const EXCEPTION_FILTERS = ['any', ...EXCEPTION_KINDS] as const;
export type ExceptionFilter = (typeof EXCEPTION_FILTERS)[number];

export const EXCEPTION_WORDS: Record<ExceptionKind, string> = {
  'off-main': 'off main',
  'by-hand': 'by hand',
  'preflight-skipped': 'lint and tests skipped',
  'skipped-staging': 'never on staging',
};
