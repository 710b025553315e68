import { livePage } from '@/app/live-page';
import { RolloutPage } from '@/components/rollout/rollout-page';
import { rolloutView } from '@/lib/server/views/rollout';

export default livePage(rolloutView, (live) => <RolloutPage live={live} />);
