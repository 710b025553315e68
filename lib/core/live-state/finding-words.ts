import { counted, listed } from '@/lib/core/text/words';
import type { LiveFinding, LiveFindingOf } from './live-finding';

const MOST_NAMES = 3;

/** `template.spec.containers[main].image` reads `image`. */
function fieldWord(path: string): string {
  return path.replace(/^(template\.)?(spec\.)?((initC|c)ontainers\[[^\]]*\]\.)?/, '').replace(/(\[[^\]]*\]).*/, '$1');
}

function drainWords({ sets, only, tool }: LiveFindingOf<'drained'>): string {
  const setBy = tool ? `, set by ${tool}` : '';
  if (!only) return `${sets === 1 ? 'The one runner set has' : `All ${sets} runner sets have`} maxRunners 0${setBy}`;
  const have = only.length === 1 ? 'has' : 'have';
  return `${only.length} of ${sets} runner sets (${listed(only, MOST_NAMES)}) ${have} maxRunners 0${setBy}`;
}

function changeWords({ object, tool, fields }: LiveFindingOf<'changed-by-hand'>): string {
  if (fields.length === 0) return `${tool} changed ${object} outside any deploy`;
  return `${tool} changed ${listed([...new Set(fields.map(fieldWord))], MOST_NAMES)} of ${object}`;
}

/** The tag alone, unless the two come from different repositories. */
function imageWord(image: string, other: string): string {
  const colon = image.lastIndexOf(':');
  return colon > 0 && !image.includes('@') && other.startsWith(image.slice(0, colon + 1))
    ? image.slice(colon + 1)
    : image;
}

function staleWords({ stale, images, controllerImage }: LiveFindingOf<'stale-listeners'>): string {
  const theirs = images.map((image) => imageWord(image, controllerImage));
  const ours = imageWord(controllerImage, images[0] ?? '');
  return `${counted(stale, 'listener is', 'listeners are')} on ${listed(theirs, 2)}, and the controller on ${ours}`;
}

function outageWords({ module, workloads, runners, missing = [], troubles = [] }: LiveFindingOf<'unhealthy'>): string {
  const parts = [
    workloads.length > 0 && `no pod available in ${listed(workloads, MOST_NAMES)}`,
    runners && (runners === 'no-set' ? 'no runner set' : 'no live listener'),
  ];
  const lacks = parts.filter(Boolean).join(', and ');
  const others = troubles.slice(0, MOST_NAMES).join('; ');
  const said = [missing.length > 0 && `is missing ${listed(missing, MOST_NAMES)}`, lacks && `has ${lacks}`].filter(
    Boolean,
  );
  return said.length > 0 ? `${module} ${said.join(', and ')}${others && `; ${others}`}` : `In ${module}, ${others}`;
}

/** What the finding is, as a clause with no time and no full stop. */
export function findingWords(finding: LiveFinding): string {
  switch (finding.kind) {
    case 'drained':
      return drainWords(finding);
    case 'changed-by-hand':
      return changeWords(finding);
    case 'left-behind':
      return `${finding.module} is not configured here, and has left ${listed(finding.objects, MOST_NAMES)}`;
    case 'stale-listeners':
      return staleWords(finding);
    case 'unhealthy':
      return outageWords(finding);
    case 'version-skew':
      return finding.message.replace(/\.( .*)?$/s, '');
  }
}
