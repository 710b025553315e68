import type { DeployHistory } from '@/lib/core/audit-log/deploy-history';
import type { Attempt, Run } from '@/lib/core/audit-log/run';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { CommitInfo } from '@/lib/core/git/repo-facts';
import type { Repository } from '@/lib/core/git/repository';
import type { LinkSpan, RichText } from '@/lib/core/document/rich-text';

// A run's story is a list of sections. Each is written once, and the page, the picture and the report lay it out.

/** A named fact, or with no name, an item of a list. */
export interface StoryEntry {
  name?: string | LinkSpan;
  text: RichText;
  /** Smaller, below the text. */
  note?: string | null;
  /** A picture leaves them out. */
  links?: LinkSpan[];
}

export interface StorySection {
  title: string;
  /** In this order: a `notice`, a known `reason`, the `outcome`, what may be the `cause`, each `card`, and wide `detail`. */
  place: 'notice' | 'reason' | 'outcome' | 'cause' | 'card' | 'detail';
  /** It tells of an open failure. */
  alarming?: boolean;
  opening?: RichText;
  entries?: StoryEntry[];
  /** A log's or a cluster's own words, for which a picture has room only in the `reason`. */
  quoted?: string | null;
  links?: LinkSpan[];
}

/** What a section is written from. */
export interface RunScene {
  run: Run;
  /** The attempt that failed or is under way; a lone run's only one. */
  attempt: Attempt | null;
  history: DeployHistory;
  moment: FleetMoment;
  repository: Repository;
}

/** Null where it has nothing to tell of this run. */
export type SectionWriter = (scene: RunScene) => StorySection | null;

const PLACES: StorySection['place'][] = ['notice', 'reason', 'outcome', 'cause', 'card', 'detail'];

export function inReadingOrder(sections: StorySection[]): StorySection[] {
  return sections.toSorted((a, b) => PLACES.indexOf(a.place) - PLACES.indexOf(b.place));
}

/** The forge's pages for a commit. Its checks are the way to a CI deploy's logs. */
export function forgeLinks(info: CommitInfo | null | undefined): LinkSpan[] {
  if (!info?.links) return [];
  const { commit, pullRequest, checks } = info.links;
  return [
    { href: commit, label: 'Commit' },
    ...(pullRequest ? [{ href: pullRequest, label: `Pull request #${info.pullRequest}` }] : []),
    { href: checks, label: 'Checks and CI logs' },
  ];
}

/** A commit, with its subject and author where git knows them. */
export function commitEntry(commit: string, info: CommitInfo | null): StoryEntry {
  const about: RichText = info ? [` ${info.subject}`, { muted: ` · ${info.author}` }] : [];
  return { text: [{ commit, info }, ...about], links: forgeLinks(info) };
}
