"use strict";

/** Sorts a list by the column that `sort` and `order` name. */
const ListOrder = (() => {
  const TEXT_COLUMNS = ["title", "name", "path", "project", "agent", "agents"];

  /**
   * Text starts from A, and grades from the worst. Other figures start from the largest.
   * @param {string} column
   */
  const startsAscending = (column) => column === "grade" || TEXT_COLUMNS.includes(column);

  /**
   * @param {URLSearchParams} params
   * @param {string[]} columns the first is the default
   */
  function current(params, columns) {
    const column = columns.find((name) => name === params.get("sort")) ?? columns[0];
    const order = params.get("order");
    return { column, ascending: order ? order === "asc" : startsAscending(column) };
  }

  /**
   * Unknown values go last in both directions, and ties keep their order.
   * @template T
   * @param {T[]} items
   * @param {Record<string, (item: T) => string | number | null>} columns
   * @param {URLSearchParams} params
   */
  function sorted(items, columns, params) {
    const { column, ascending } = current(params, Object.keys(columns));
    /** @type {(a: any, b: any) => number} */
    const compare = TEXT_COLUMNS.includes(column)
      ? new Intl.Collator(undefined, { numeric: true }).compare
      : (a, b) => a - b;
    const keyed = items.map((item) => ({ item, value: columns[column](item) }));
    const known = keyed.filter(({ value }) => value !== null);
    known.sort((a, b) => (ascending ? compare(a.value, b.value) : compare(b.value, a.value)));
    return known.concat(keyed.filter(({ value }) => value === null)).map(({ item }) => item);
  }

  return { current, sorted, startsAscending };
})();
