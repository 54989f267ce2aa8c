/** The price of the items in cents, with tax. */
export function total(items, taxRate) {
  const net = items.reduce((sum, { cents, count }) => sum + cents * count, 0);
  return Math.floor(net * (1 + taxRate));
}

export function addItem(items, item) {
  if (!items.some(({ sku }) => sku === item.sku)) return [...items, item];
  return items.map((held) => held.sku === item.sku ? { ...held, count: item.count } : held);
}
