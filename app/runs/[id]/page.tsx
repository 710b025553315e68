import { livePage } from '@/app/live-page';
import { RunDiagnosis } from '@/components/diagnosis/run-diagnosis';
import { RunPage } from '@/components/run/run-page';
import { runDiagnosisView } from '@/lib/server/diagnosis/views';
import { liveView } from '@/lib/server/views/live-view';
import { runView } from '@/lib/server/views/run-view';

export default livePage(runView, (live, params) => (
  <RunPage live={live} diagnosis={<RunDiagnosis initial={liveView(runDiagnosisView, params)} />} />
));
