// The parts of Observable Plot that are used. Naming them lets the bundler drop the rest.
export {
  areaY,
  barY,
  dot,
  lineY,
  link,
  plot,
  pointer,
  ruleX,
  ruleY,
  text,
} from "@observablehq/plot";
