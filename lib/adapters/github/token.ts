import { MIB, readText } from '@/lib/adapters/files/read-text';
import { runProgram } from '@/lib/adapters/login/run-program';
import { type GitHubSettings, webHostOf } from './settings';

export interface Token {
  value: string;
  /** Where it came from: a variable's name, or the command. */
  origin: string;
  /** It is from the file that the variable names, and may be replaced at any time. */
  inFile?: boolean;
}

export const GH_COMMAND = '`gh auth token`';

/** The variable that names a token's file, if it is set. Messages name it and not its value, which may be a token. */
export function fileVariable(tokenEnv: string | undefined, env: NodeJS.ProcessEnv): string | null {
  const name = `${tokenEnv ?? 'GITHUB_TOKEN'}_FILE`;
  return env[name] ? name : null;
}

/** With `tokenEnv`, that variable or its file, and nothing else. */
export async function findToken(
  { apiUrl, tokenEnv }: Pick<GitHubSettings, 'apiUrl' | 'tokenEnv'>,
  env: NodeJS.ProcessEnv,
): Promise<Token | null> {
  for (const origin of tokenEnv ? [tokenEnv] : ['GITHUB_TOKEN', 'GH_TOKEN']) {
    const value = env[origin]?.trim();
    if (value) return { value, origin };
  }
  const origin = fileVariable(tokenEnv, env);
  if (origin) {
    const value = (await readText(env[origin] as string, MIB).catch(() => '')).trim();
    return value ? { value, origin, inFile: true } : null;
  }
  if (tokenEnv) return null;
  // Naming the host keeps one server's token from another.
  const result = await runProgram('gh', ['auth', 'token', '--hostname', webHostOf(apiUrl)], { env });
  const value = result.outcome === 'done' ? result.stdout.trim() : '';
  return value ? { value, origin: GH_COMMAND } : null;
}
