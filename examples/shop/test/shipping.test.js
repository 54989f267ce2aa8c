import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { shipping } from "../src/shipping.js";

describe("shipping", () => {
  for (const country of ["DE", "AT", "FR", "NL", "CA", "JP", "US"]) {
    for (const kilos of [0.5, 2, 10]) {
      test(`prices ${kilos} kg to ${country}`, () => assert.ok(shipping(country, kilos) >= 490));
    }
  }
});
