import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { addItem, total } from "../src/cart.js";

const pen = { sku: "pen", cents: 149, count: 1 };

describe("total", () => {
  test("is zero for an empty cart", () => assert.equal(total([], 0.19), 0));

  for (let count = 1; count <= 20; count++) {
    test(`charges for ${count} pens`, () => assert.equal(total([{ ...pen, count }], 0), 149 * count));
  }

  test("rounds tax to the nearest cent", () => {
    assert.equal(total([{ ...pen, count: 2 }], 0.19), 355);
  });
});

describe("addItem", () => {
  test("adds a new item", () => assert.deepEqual(addItem([], pen), [pen]));

  test("adds up the counts of one item", () => {
    assert.deepEqual(addItem([pen], { ...pen, count: 2 }), [{ ...pen, count: 3 }]);
  });
});
