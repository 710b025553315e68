export type ScalarValue = string | number | boolean | null;

const NULL = /^(~|null|Null|NULL|)$/;
const TRUE = /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const OCTAL = /^0[0-7_]+$/;
const INTEGER = /^(0|[1-9][\d_]*|0b[01_]+|0x[\da-fA-F_]+)$/;
const FRACTION = /^(\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$/;

/**
 * What unquoted text means to PyYAML, the operators' loader: `no` is false, while `n` and `1234e56` are text.
 * Dates, times of day and integers that a number can't hold stay text.
 */
export function plainValue(text: string): ScalarValue {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  const digits = text.replace(/^[-+]/, '');
  const radix = OCTAL.test(digits) ? '0o' : INTEGER.test(digits) || FRACTION.test(digits) ? '' : null;
  if (radix === null) return text;
  const size = Number(radix + digits.replaceAll('_', ''));
  if (!(size <= Number.MAX_SAFE_INTEGER)) return text;
  return text.startsWith('-') ? -size : size;
}
