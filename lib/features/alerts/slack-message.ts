import { webAddress } from '@/lib/core/pages/links';
import type { Alert, AlertKind } from './rules/alert';
import type { Shipment } from './shipment';

const GLYPHS: Partial<Record<AlertKind, string>> = {
  failed: '❌',
  stale: '⏳',
  unreadable: '🔌',
  recovered: '✅',
  completed: '🚀',
};
const FINDING_GLYPH = '⚠️';

// Slack refuses a section of more than 3,000 characters, and escaping can make a text five times as long.
const TITLE_LENGTH = 200;
const DETAIL_LENGTH = 580;
const ZERO_WIDTH_SPACE = '\u200b';

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** One line in which nothing is a mention or a link, also where a receiver looks for bare `@here` or URLs. */
function inert(text: string, most: number): string {
  const line = text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]+/gu, ' ');
  const short = line.length > most ? `${line.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
  return escaped(short.replace(/[@#]|:(?=\/\/)|\](?=\()|\bwww(?=\.)/gi, `$&${ZERO_WIDTH_SPACE}`));
}

function linkTo(url: string, label: string): string {
  return `<${escaped(url).replaceAll('|', '%7C')}|${label}>`;
}

/** The body for a Slack incoming webhook. */
export function slackMessage(alert: Alert, url: string, shipment: Shipment | null = null): object {
  const title = `${GLYPHS[alert.kind] ?? FINDING_GLYPH} ${inert(alert.title, TITLE_LENGTH)}`;
  const link = linkTo(url, alert.deploy ? 'Open the run' : 'Open the cluster');
  const jobUrl = alert.job && webAddress(alert.job.url);
  return {
    // For notifications, and for receivers that read no blocks.
    text: `${title} ${link}`,
    unfurl_links: false,
    blocks: [
      { type: 'section', text: { type: 'mrkdwn', verbatim: true, text: `*${title}*` } },
      ...[alert.detail, ...(shipment?.sentence ? [shipment.sentence] : [])].map((text) => ({
        type: 'section',
        text: { type: 'plain_text', emoji: false, text: inert(text, DETAIL_LENGTH) },
      })),
      {
        type: 'section',
        text: {
          type: 'mrkdwn',
          verbatim: true,
          text: jobUrl ? `${link} · ${linkTo(jobUrl, 'Open the CI job')}` : link,
        },
      },
    ],
  };
}
