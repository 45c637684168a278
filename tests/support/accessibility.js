// What axe-core finds.

import AxeBuilder from "@axe-core/playwright";

export const axe = (page) =>
  new AxeBuilder({ page }).setLegacyMode().options({ preload: false, resultTypes: ["violations"] });

export async function faultsOf(audit) {
  const { violations } = await audit.analyze();
  return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((it) => `${id}: ${it.html} ${it.failureSummary}`));
}
