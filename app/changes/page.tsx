import { livePage } from '@/app/live-page';
import { ChangesPage } from '@/components/changes/changes-page';
import { changesView } from '@/lib/server/changes/changes-view';

export default livePage(changesView, (live) => <ChangesPage live={live} />);
