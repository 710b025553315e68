import { documentPage } from '@/app/document-route';
import { InsightsChart } from '@/components/insights/chart';

export default documentPage('insights', { parts: { chart: InsightsChart } });
