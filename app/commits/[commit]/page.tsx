import { livePage } from '@/app/live-page';
import { CommitPage } from '@/components/commit/commit-page';
import { commitView } from '@/lib/server/views/commit';

export default livePage(commitView, (live) => <CommitPage live={live} />);
