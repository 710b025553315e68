import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { AUDIT_LABELS, CONFIG_MAPS, type DeployEvent, NAMESPACE, writeDeployEvent } from './audit-writer';
import { type Daemon, freePort, startDaemon } from './daemon';
import { type Context, writeKubeconfig } from './kubeconfig';
import { findTool, type Tool } from './tools';

/** `reader` has the least role that the dashboard needs; `nobody` has none, until a test binds one to that user name. */
export type User = 'admin' | 'reader' | 'nobody';

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  rules: [{ level: 'None', userGroups: ['system:masters'] }, { level: 'Metadata' }],
};

export class ApiServer {
  readonly name: string;
  readonly dir: string;
  readonly tokens: Record<User, string> = { admin: newToken(), reader: newToken(), nobody: newToken() };
  port = 0;
  #flags: string[];
  #daemon: Daemon | null = null;
  #controllers: Daemon[] = [];

  constructor(name: string, dir: string, flags: string[]) {
    this.name = name;
    this.dir = dir;
    this.#flags = flags;
  }

  get url(): string {
    return `https://127.0.0.1:${this.port}`;
  }

  /** The server's certificate and the authority that signed it. */
  get ca(): string {
    return readFileSync(join(this.dir, 'apiserver.crt'), 'utf8');
  }

  /** An entry for `writeKubeconfig`. */
  context(user: User = 'reader', server = this.url): Context {
    const cluster = { server, 'certificate-authority-data': Buffer.from(this.ca).toString('base64') };
    return { name: this.name, cluster, user: { token: this.tokens[user] } };
  }

  async setUp(): Promise<void> {
    mkdirSync(this.dir);
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(join(this.dir, 'sa.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    const users = Object.entries(this.tokens).map(
      ([user, token]) => `${token},${user},${user}${user === 'admin' ? ',system:masters' : ''}`,
    );
    writeFileSync(join(this.dir, 'tokens.csv'), users.join('\n'));
    writeFileSync(join(this.dir, 'audit-policy.json'), JSON.stringify(AUDIT_POLICY));
    this.port = await freePort();
    await this.start();
    writeKubeconfig(this.adminKubeconfig, [this.context('admin')]);
    writeFileSync(this.adminKubeconfig, `current-context: ${JSON.stringify(this.name)}\n`, { flag: 'a' });
    await this.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } });
    await this.allowReader();
  }

  /** Starts it again after `kill`, with the same port, certificate and data. */
  async start(): Promise<void> {
    const file = (name: string) => join(this.dir, name);
    const args = [
      `--cert-dir=${this.dir}`,
      `--secure-port=${this.port}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      `--service-account-key-file=${file('sa.key')}`,
      `--service-account-signing-key-file=${file('sa.key')}`,
      '--service-account-issuer=https://kubernetes.default.svc',
      '--service-cluster-ip-range=10.0.0.0/24',
      `--token-auth-file=${file('tokens.csv')}`,
      '--authorization-mode=RBAC',
      '--disable-admission-plugins=ServiceAccount,TaintNodesByCondition',
      `--audit-policy-file=${file('audit-policy.json')}`,
      `--audit-log-path=${file('audit.log')}`,
      ...this.#flags,
    ];
    const isReady = async () => (await this.request('GET', '/readyz')).status === 200;
    this.#daemon = await startDaemon(findTool('kube-apiserver'), args, file('apiserver.log'), isReady);
  }

  async kill(): Promise<void> {
    await this.#daemon?.kill();
  }

  async stop(): Promise<void> {
    await this.stopControllers();
    await this.kill();
  }

  /** A kubeconfig for the programs that change the cluster: helm, kubectl and the controllers. */
  get adminKubeconfig(): string {
    return join(this.dir, 'admin.yaml');
  }

  /** The real scheduler. It runs until `stop`; poll a pod for its verdict. */
  startScheduler(): Promise<void> {
    return this.#startController('kube-scheduler', []);
  }

  /** The real controllers of workloads. They make pods and count them; write the pods' status yourself. */
  startControllerManager(): Promise<void> {
    const controllers = ['deployment', 'replicaset', 'daemonset', 'statefulset', 'garbagecollector'];
    return this.#startController('kube-controller-manager', [`--controllers=${controllers.join()}`]);
  }

  async stopControllers(): Promise<void> {
    await Promise.all(this.#controllers.splice(0).map((controller) => controller.kill()));
  }

  async #startController(program: Tool, flags: string[]): Promise<void> {
    const args = [`--kubeconfig=${this.adminKubeconfig}`, '--leader-elect=false', '--secure-port=0', ...flags];
    this.#controllers.push(
      await startDaemon(findTool(program), args, join(this.dir, `${program}.log`), async () => true),
    );
  }

  /** Any request, as the admin unless `user` says otherwise. The body is parsed if it is JSON. */
  request(method: string, path: string, body?: unknown, { type = 'application/json', user = 'admin' as User } = {}) {
    const headers = { authorization: `Bearer ${this.tokens[user]}`, 'content-type': type };
    return new Promise<IncomingMessage>((resolve, reject) => {
      request(this.url + path, { method, headers, ca: this.ca }, resolve)
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    }).then(async (response) => {
      const answer = await text(response);
      return { status: response.statusCode, body: answer.startsWith('{') ? JSON.parse(answer) : answer };
    });
  }

  /** Creates or updates any object, and writes its `status` too if it has one: there is no kubelet or controller to. */
  async apply(object) {
    const options = { type: 'application/apply-patch+yaml' };
    const applied = await this.#must('PATCH', `${pathOf(object)}?fieldManager=tests&force=true`, object, options);
    return object.status ? this.writeStatus(object, object.status) : applied;
  }

  writeStatus(object, status) {
    return this.#must('PATCH', `${pathOf(object)}/status`, { status }, { type: 'application/merge-patch+json' });
  }

  /** The stored form of an object, given its apiVersion, kind, name and namespace. */
  read(object) {
    return this.#must('GET', pathOf(object));
  }

  /** What is gone already counts as removed, so that a step which removes something can be tried again. */
  async remove(object) {
    const { status, body } = await this.request('DELETE', `${pathOf(object)}?gracePeriodSeconds=0`);
    if (status >= 300 && status !== 404) throw new Error(`DELETE ${pathOf(object)}: ${status} ${body.message ?? body}`);
    return body;
  }

  putConfigMap(name: string, data: Record<string, string>, labels: Record<string, string> = AUDIT_LABELS) {
    return this.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace: NAMESPACE, labels }, data });
  }

  /** Removes every ConfigMap in the audit namespace. */
  clearRecords() {
    return this.#must('DELETE', CONFIG_MAPS);
  }

  record(event: DeployEvent): Promise<void> {
    return writeDeployEvent(this, event);
  }

  /** Loads a file of `kubectl get cm -o json`. */
  async loadDump(path: string): Promise<void> {
    for (const { metadata, data } of JSON.parse(readFileSync(path, 'utf8')).items) {
      await this.putConfigMap(metadata.name, data, metadata.labels);
    }
  }

  /** Sets what `reader` may do with ConfigMaps in the audit namespace, and waits until that holds. */
  async allowReader(verbs = ['get', 'list', 'watch']): Promise<void> {
    const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata: { name: 'reader', namespace: NAMESPACE } };
    await this.apply({ ...rbac, kind: 'Role', rules: [{ apiGroups: [''], resources: ['configmaps'], verbs }] });
    await this.apply({
      ...rbac,
      kind: 'RoleBinding',
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: 'reader' },
      subjects: [{ kind: 'User', name: 'reader' }],
    });
    for (const verb of ['list', 'watch']) {
      const spec = { user: 'reader', resourceAttributes: { namespace: NAMESPACE, resource: 'configmaps', verb } };
      const review = () => this.#must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec });
      while ((await review()).status.allowed !== verbs.includes(verb)) await sleep(50);
    }
  }

  /** The server's own record of every request but the admin's: `verb`, `requestURI`, `user`, `userAgent`, `stage`, … */
  auditLog() {
    const lines = readFileSync(join(this.dir, 'audit.log'), 'utf8').split('\n');
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  async #must(method: string, path: string, body?: unknown, options?: { type: string }) {
    const answer = await this.request(method, path, body, options);
    if (answer.status >= 300)
      throw new Error(`${method} ${path}: ${answer.status} ${answer.body.message ?? answer.body}`);
    return answer.body;
  }
}

function newToken(): string {
  return randomBytes(16).toString('hex');
}

function pathOf({ apiVersion, kind, metadata }): string {
  const plural = `${kind.toLowerCase().replace(/ss$/, 'sse').replace(/y$/, 'ie')}s`;
  const scope = metadata.namespace ? `/namespaces/${metadata.namespace}` : '';
  return `/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}${scope}/${plural}/${metadata.name}`;
}
