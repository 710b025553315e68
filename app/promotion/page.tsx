import { documentPage } from '@/app/live-page';
import { CommitFinder } from '@/components/ui/commit-finder';

export default documentPage('promotion', { Tools: CommitFinder });
