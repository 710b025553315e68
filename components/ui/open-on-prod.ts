/** The ref of a table of clusters that scrolls under its first column. Where prod is out of sight, it opens on prod. */
export function openOnProd(scroller: HTMLElement | null): void {
  const names = scroller?.querySelector('thead th');
  const prod = scroller?.querySelector('thead th[data-group="prod"]');
  if (!scroller || !names || !prod) return;
  const { left, right } = prod.getBoundingClientRect();
  if (right > scroller.getBoundingClientRect().right) scroller.scrollLeft += left - names.getBoundingClientRect().right;
}
