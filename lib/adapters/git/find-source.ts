import { basename } from 'node:path';
import { messageOf } from '@/lib/core/errors/errors';
import { forgeUrlOf } from '@/lib/core/git/forge';
import type { GitSource } from '@/lib/core/git/git-source';
import { type RepoSettings, USUAL_FILE, USUAL_FOLDER } from '@/lib/core/git/settings';
import { shellCommand } from '@/lib/core/text/shell';
import { CloneSource } from './clone-source';
import { type Clone, cloneAt, cloneTracking, forgeUrlIn, type Place, placesIn } from './find-clone';
import { readRefs } from './read-refs';
import { GitError } from './run-git';

const NAME_THE_FOLDER = 'Set dashboard.repository.folder to the folder that holds the modules.';
const NO_CLONE = 'No git clone was given. Start with `--repo DIR`, a clone of the deployed repository.';

export interface Whereabouts {
  /** `--repo` */
  directory: string | null;
  /** The first clusters file. */
  file: string | null;
  settings: RepoSettings['repository'];
}

export type Found = { source: GitSource } | { state: 'none' | 'broken'; note: string };

/** Finds the clone, and the OSDC folder in it. A wrong folder would make every commit look equivalent. */
export async function findSource({ directory, file, settings }: Whereabouts, signal: AbortSignal): Promise<Found> {
  try {
    const tracking = file === null ? null : await cloneTracking(file, signal).catch(directory ? () => null : rethrow);
    const clone = directory ? await cloneAt(directory, signal) : tracking;
    if (!clone) return { state: 'none', note: NO_CLONE };

    const mainBranch = settings.mainBranch ?? null;
    const { main, tips } = await readRefs(clone, mainBranch, signal);
    const tip = main[0] ?? tips[0];
    if (tip === undefined) return broken(`The clone at ${clone.gitDirectory} has no commits. Run \`git fetch\` in it.`);

    const tracked = tracking?.gitDirectory === clone.gitDirectory ? tracking : null;
    const places = await candidates(clone, tip, { tracked, file, folder: settings.folder }, signal);
    const [place] = places;
    if (!place) return broken(`The clone at ${clone.gitDirectory} holds no ${USUAL_FILE}. ${NAME_THE_FOLDER}`);
    if (places.length > 1) {
      const folders = places.map(({ folder }) => folder || '.').join(', ');
      return broken(`The clone holds a ${place.configFile} in each of ${folders}. ${NAME_THE_FOLDER}`);
    }

    const forgeUrl = settings.url ? forgeUrlOf(settings.url) : await forgeUrlIn(clone, signal);
    const source = new CloneSource({ ...clone, ...place, forgeUrl, mainBranch, signal });
    const isThere = tracked?.folder === place.folder || (await source.hasFolder([...main, tip])).includes(true);
    return isThere ? { source } : broken(`The clone has no folder ${place.folder}. ${NAME_THE_FOLDER}`);
  } catch (error) {
    const didNotRun = error instanceof GitError && error.exitCode === null;
    const distrusted = /dubious ownership in repository at '(.*)'/.exec(messageOf(error))?.[1];
    const fix = distrusted
      ? ` Run as its owner, or trust it with \`${shellCommand('git', 'config', '--global', '--add', 'safe.directory', distrusted)}\`.`
      : didNotRun
        ? ''
        : ' Point --repo at a git clone of the deployed repository.';
    const what = directory
      ? `The clone at ${directory} can't be read`
      : "The clusters file's clone can't be looked for";
    return { state: directory || !didNotRun ? 'broken' : 'none', note: `${what}: ${messageOf(error)}.${fix}` };
  }
}

async function candidates(
  clone: Clone,
  tip: string,
  { tracked, file, folder }: { tracked: Place | null; file: string | null; folder: string | undefined },
  signal: AbortSignal,
): Promise<Place[]> {
  if (tracked && (folder === undefined || folder === tracked.folder)) return [tracked];
  const found = await placesIn(clone, tip, [USUAL_FILE, basename(file ?? USUAL_FILE)], signal);
  const named = found.filter((place) => place.folder === (folder ?? USUAL_FOLDER));
  if (named.length > 0) return named;
  return folder === undefined ? found : [{ folder, configFile: USUAL_FILE }];
}

function broken(note: string): Found {
  return { state: 'broken', note };
}

function rethrow(error: unknown): never {
  throw error;
}
