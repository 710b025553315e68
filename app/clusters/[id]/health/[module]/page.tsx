import { documentPage } from '@/app/live-page';
import { Look } from '@/components/diagnosis/look';
import { NextCommands } from '@/components/diagnosis/next-commands';

export default documentPage('health', { parts: { look: Look, commands: NextCommands } }, { presentOnly: true });
