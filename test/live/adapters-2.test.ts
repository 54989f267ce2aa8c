import { testLiveCases } from "../helpers/live-cases.ts";

testLiveCases(1);
