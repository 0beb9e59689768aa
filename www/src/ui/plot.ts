// The parts of Observable Plot that are used. Naming them lets the bundler drop the rest.
export { barY, dot, lineY, plot, ruleY, text } from "@observablehq/plot";
