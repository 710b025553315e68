import { delimiter } from 'node:path';
import { type Command, InvalidArgumentError, type Option } from 'commander';
import { UsageError } from '@/lib/core/errors/errors';

const SWITCH_VALUES = new Map([
  ...['1', 'true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['0', 'false', 'no', 'off'].map((word) => [word, false] as const),
]);

/** Parses a flag that may be repeated. Its variable holds a list, as `PATH` does. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function switchValue(text: string): boolean | undefined {
  return SWITCH_VALUES.get(text.trim().toLowerCase());
}

function valueOf(option: Option, text: string): unknown {
  if (option.isBoolean()) {
    const value = switchValue(text);
    if (value === undefined) throw new InvalidArgumentError('Use 1 or 0.');
    return value;
  }
  if (option.parseArg === repeatable) return text.split(delimiter).filter(Boolean);
  return option.parseArg ? option.parseArg(text, undefined) : text;
}

/** Gives each flag that was not typed the value of its variable. Commander's own way reads `DEMO=0` as on. */
export function applyVariables(command: Command, env: Record<string, string | undefined>): void {
  for (const option of command.options) {
    const name = `DEPLOY_AUDIT_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const text = env[name];
    // Beside a Service named deploy-audit, Kubernetes sets DEPLOY_AUDIT_PORT=tcp://… in every pod.
    if (!text || text.startsWith('tcp://') || command.getOptionValueSource(option.attributeName()) === 'cli') continue;
    try {
      command.setOptionValueWithSource(option.attributeName(), valueOf(option, text), 'env');
    } catch (error) {
      if (!(error instanceof InvalidArgumentError)) throw error;
      throw new UsageError(`${name} is ${JSON.stringify(text)}. ${error.message}`);
    }
  }
}
