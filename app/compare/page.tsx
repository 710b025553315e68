import { documentPage } from '@/app/live-page';
import { CompareTools } from '@/components/compare/compare-tools';

export default documentPage('compare', { Tools: CompareTools }, { sides: true });
