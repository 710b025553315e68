import { documentPage } from '@/app/document-route';
import { CompareTools } from '@/components/compare/compare-tools';

export default documentPage('compare', { Tools: CompareTools });
