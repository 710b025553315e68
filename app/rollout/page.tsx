import { documentPage } from '@/app/document-route';
import { CommitFinder } from '@/components/ui/commit-finder';

export default documentPage('rollout', { Tools: CommitFinder });
