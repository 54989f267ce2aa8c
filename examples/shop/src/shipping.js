const ZONES = { home: { base: 490, perKilo: 0 }, europe: { base: 990, perKilo: 150 } };
const COUNTRIES = { DE: "home", AT: "europe", FR: "europe", NL: "europe", CA: "world", JP: "world", US: "world" };

/** The price of a parcel in cents. */
export function shipping(country, kilos) {
  const zone = ZONES[COUNTRIES[country]];
  return zone.base + zone.perKilo * Math.ceil(kilos);
}
