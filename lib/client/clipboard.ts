/** The way that plain HTTP leaves open. `contents` go by their media type. */
export function copyByEvent(contents: Record<string, string>): boolean {
  const fill = (event: ClipboardEvent): void => {
    for (const [type, text] of Object.entries(contents)) event.clipboardData?.setData(type, text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}

/** Also on plain HTTP, where browsers withhold the clipboard API. Resolves to whether it worked. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByEvent({ 'text/plain': text });
  }
}
