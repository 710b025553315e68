import { documentPage } from '@/app/live-page';
import { TimelineFigure } from '@/components/timeline/timeline-figure';

export default documentPage('timeline', { parts: { chart: TimelineFigure } });
