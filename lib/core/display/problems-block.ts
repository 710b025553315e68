import type { Block } from '@/lib/core/document/document';
import type { ClusterState } from '@/lib/core/fleet/fleet';
import type { FleetMoment } from '@/lib/core/fleet/fleet-moment';
import type { RepoFacts } from '@/lib/core/git/repo-facts';
import { acknowledgedNotes } from './acknowledged-notes';
import { attentionCards } from './attention-cards';

const MOST_CARDS = 60;

/** A card for each problem of these clusters, and a line for each that was acknowledged. */
export function problemsBlock(
  clusters: ClusterState[],
  moment: FleetMoment,
  repo: RepoFacts,
): Extract<Block, { kind: 'cards' }> {
  const [cards, acknowledged] = [attentionCards(clusters, moment, repo), acknowledgedNotes(clusters, moment)];
  return { kind: 'cards', cards, acknowledged, most: MOST_CARDS };
}
