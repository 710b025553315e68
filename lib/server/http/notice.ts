import type { ServerResponse } from 'node:http';

export interface Notice {
  status: number;
  title: string;
  message: string;
  link?: { text: string; url: string };
}

const STYLE = `
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 32rem; margin: 18vh auto 0; padding: 0 1rem; overflow-wrap: anywhere }
h1 { margin: 0.25rem 0; font-size: 1.5rem }
small { font-weight: 600; opacity: 0.75 }
a { display: inline-block; padding: 0.4rem 0.9rem; border-radius: 6px; background: CanvasText; color: Canvas; text-decoration: none }`;

const escape = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** A page that stands alone, since whoever sees it may not load the dashboard's styles. */
export function sendNotice(
  { response, nonce }: { response: ServerResponse; nonce: string },
  { status, title, message, link }: Notice,
): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' });
  response.end(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escape(title)} · OSDC Deploy Audit</title>
<link rel="icon" href="data:,">
<style nonce="${nonce}">${STYLE}</style>
<main>
<small>OSDC Deploy Audit</small>
<h1>${escape(title)}</h1>
<p>${escape(message)}</p>
${link ? `<a href="${escape(link.url)}">${escape(link.text)}</a>` : ''}
</main>
</html>`);
}
