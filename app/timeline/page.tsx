import { documentPage } from '@/app/document-route';
import { TimelineFigure } from '@/components/timeline/timeline-figure';

export default documentPage('timeline', { parts: { chart: TimelineFigure } });
