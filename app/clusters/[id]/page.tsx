import { documentPage } from '@/app/document-route';
import { ImportDump } from '@/components/import/import-dump';
import { Imports } from '@/components/retraction/corrections';

export default documentPage('cluster', { parts: { import: ImportDump, imports: Imports } });
