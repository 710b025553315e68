import { copyByEvent, copyText } from '@/lib/client/clipboard';
import { fetchJson } from '@/lib/client/fetch-json';
import type { CopiedReport } from '@/lib/features/pages/exports';

// Each action resolves to what it did, in words, or throws why it couldn't.

async function fetchFile(url: string): Promise<File> {
  const response = await fetch(url);
  if (!response.ok) {
    const body = (await response.json().catch(() => null)) as { error?: { message?: string } } | null;
    throw new Error(body?.error?.message ?? `The server answered ${response.status}.`);
  }
  const name = /filename="([^"]+)"/.exec(response.headers.get('content-disposition') ?? '')?.[1] ?? 'deploy-audit';
  const blob = await response.blob();
  return new File([blob], name, { type: blob.type });
}

function save(file: File): string {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return file.name;
}

/** Fetched whole before it is saved: of a link that it follows, a browser never tells the page that it failed. */
export async function download(url: string): Promise<string> {
  return `Downloaded ${save(await fetchFile(url))}.`;
}

/** The content is given as promises, since Safari only lets a click itself write. False where that isn't allowed. */
async function write(content: Record<string, Promise<Blob>>): Promise<boolean> {
  const settled = Promise.allSettled(Object.values(content));
  try {
    await navigator.clipboard.write([new ClipboardItem(content)]);
    return true;
  } catch {
    await settled;
    return false;
  }
}

export async function copyPicture(url: string): Promise<string> {
  const file = fetchFile(url);
  if (await write({ 'image/png': file })) return 'Copied the picture.';
  return `This browser won't copy a picture here, so it was downloaded as ${save(await file)}.`;
}

export async function copyReport(url: string): Promise<string> {
  const report = fetchJson<CopiedReport>(url);
  const part = async (name: keyof CopiedReport, type: string): Promise<Blob> =>
    new Blob([(await report)[name]], { type });
  const content = { 'text/plain': part('markdown', 'text/plain'), 'text/html': part('html', 'text/html') };
  const byEvent = ({ markdown, html }: CopiedReport): boolean =>
    copyByEvent({ 'text/plain': markdown, 'text/html': html });
  if ((await write(content)) || byEvent(await report)) return 'Copied. It pastes as Markdown, or as rich text.';
  throw new Error("This browser won't copy here. Download the Markdown instead.");
}

export async function copyLink(link: string, moment: string | null): Promise<string> {
  if (await copyText(link)) return `Copied a link to this page${moment ? ` as of ${moment}` : ''}.`;
  throw new Error(`This browser won't copy here. The link is ${link}`);
}
