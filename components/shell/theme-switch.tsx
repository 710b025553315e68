import { Moon, Sun, SunMoon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { applyTheme, THEMES, type Theme } from '@/lib/client/theme';

const ICONS = { system: SunMoon, light: Sun, dark: Moon };

export function ThemeSwitch({ initial }: { initial: Theme }): ReactNode {
  const [theme, setTheme] = useState(initial);
  const next = THEMES[THEMES.indexOf(theme) + 1] ?? 'system';
  const Icon = ICONS[theme];
  const label = `Theme: ${theme}. Switch to ${next}`;
  const change = (): void => {
    applyTheme(next);
    setTheme(next);
  };
  return (
    <button type="button" className="control px-2 text-muted" aria-label={label} title={label} onClick={change}>
      <Icon size={15} aria-hidden />
    </button>
  );
}
