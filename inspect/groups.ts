// Lists by key.

export function addTo<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  lists.get(key)?.push(value) ?? lists.set(key, [value]);
}

export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const lists = new Map<K, V[]>();
  for (const value of values) addTo(lists, keyOf(value), value);
  return lists;
}
