import { documentPage } from '@/app/live-page';
import { InsightsChart } from '@/components/insights/chart';

export default documentPage('insights', { parts: { chart: InsightsChart } }, { everyEnvironment: true });
