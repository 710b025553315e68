/** Also on plain HTTP, where browsers withhold the clipboard API. Resolves to whether it worked. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const write = (event: ClipboardEvent): void => {
      event.clipboardData?.setData('text/plain', text);
      event.preventDefault();
    };
    document.addEventListener('copy', write);
    const copied = document.execCommand('copy');
    document.removeEventListener('copy', write);
    return copied;
  }
}
