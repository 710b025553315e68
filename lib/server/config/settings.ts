import { z } from 'zod';
import { githubSettings } from '@/lib/adapters/github/settings';
import { childOf, errorAt, isBlank, toData, type YamlNode } from '@/lib/adapters/yaml/tree';
import { repoSettings } from '@/lib/core/git/settings';
import { toolSettings } from '@/lib/core/pages/tool-links';
import { duration } from '@/lib/core/time/duration-setting';
import { HOUR } from '@/lib/core/time/time';
import { versionSettings } from '@/lib/core/versions/settings';
import { alertSettings } from '@/lib/features/alerts/settings';
import { diagnosisSettings } from '@/lib/features/diagnosis/settings';
import { liveStateSettings } from '@/lib/features/live-state/settings';
import { hostSettings } from '@/lib/server/gate/settings';

const flag = z.boolean({ error: 'write true or false, without quotes' });

export const settingsSchema = z.strictObject({
  staleAfter: duration.default(HOUR),
  bypassProxyForEks: flag.default(true),
  allowImport: flag.default(true),
  allowAcknowledge: flag.default(true),
  github: githubSettings.optional(),
  ...hostSettings,
  ...repoSettings,
  ...versionSettings,
  ...diagnosisSettings,
  ...liveStateSettings,
  ...alertSettings,
  ...toolSettings,
});

/** The `dashboard` section. */
export type Settings = z.output<typeof settingsSchema>;

export function readSettings(section: YamlNode | undefined): Settings {
  if (!section || isBlank(section)) return settingsSchema.parse({});
  if (section.kind !== 'map') throw errorAt(section, 'dashboard must hold settings, such as "staleAfter: 1h".');
  const given = [...section.entries].filter(([, node]) => !isBlank(node));
  const result = settingsSchema.safeParse(toData({ ...section, entries: new Map(given) }));
  if (result.success) return result.data;
  // A misspelt key also makes the right one go missing, and is the better thing to say.
  const { issues } = result.error;
  const misspelt = issues.find((issue) => issue.code === 'unrecognized_keys');
  const path = (misspelt ? [...misspelt.path, misspelt.keys[0]] : (issues[0]?.path ?? [])).map(String);
  const place = path.reduce<YamlNode>((node, key) => childOf(node, key) ?? node, section);
  const name = ['dashboard', ...path].join('.');
  if (!misspelt) throw errorAt(place, `${name}: ${issues[0]?.message.replace(/\.$/, '')}.`);
  const known =
    path.length > 1 ? 'See docs/configuration.md' : `There are: ${settingsSchema.keyof().options.join(', ')}`;
  throw errorAt(place, `${name} is not a setting. Correct or remove it. ${known}.`);
}
