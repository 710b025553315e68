import { documentPage } from '@/app/document-route';
import { Look } from '@/components/diagnosis/look';
import { NextCommands } from '@/components/diagnosis/next-commands';

export default documentPage('health', { parts: { look: Look, commands: NextCommands } });
