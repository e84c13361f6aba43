export { dictionary } from "../steps/dictionaries.ts";
