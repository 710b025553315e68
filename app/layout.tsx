import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Account } from '@/components/account';
import { Shell } from '@/components/shell/shell';
import { GlyphSprite } from '@/components/ui/glyph';
import { readTheme, THEME_COOKIE } from '@/lib/client/theme';
import { published } from '@/lib/server/published';
import localFont from 'next/font/local';
import './globals.css';
import './print.css';

const inter = localFont({
  src: '../node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2',
  weight: '100 900',
  variable: '--font-inter',
});
const jetbrains = localFont({
  src: '../node_modules/@fontsource-variable/jetbrains-mono/files/jetbrains-mono-latin-wght-normal.woff2',
  weight: '100 800',
  variable: '--font-jetbrains',
  adjustFontFallback: false,
});

export const metadata: Metadata = { icons: { icon: { url: '/icon.svg', type: 'image/svg+xml' } } };

export const dynamic = 'force-dynamic';

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = readTheme((await cookies()).get(THEME_COOKIE)?.value);
  return (
    <html lang="en" data-theme={theme} className={`${inter.variable} ${jetbrains.variable}`}>
      <body>
        <GlyphSprite />
        <Shell initialStatus={published().shell.status()} theme={theme} account={<Account />}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
