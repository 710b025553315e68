import { documentPage } from '@/app/document-route';
import { AcknowledgeRun } from '@/components/acknowledge/acknowledge-run';
import { Look } from '@/components/diagnosis/look';
import { NextCommands } from '@/components/diagnosis/next-commands';

export default documentPage('run', { parts: { look: Look, commands: NextCommands }, Tools: AcknowledgeRun });
