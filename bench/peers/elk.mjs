// The layered layout of elkjs, alone: it is given the graph, and draws nothing.

import ELK from "elkjs/lib/elk.bundled.js";

/** @type {(targets: number[][]) => () => Promise<number[]>} */
export function prepare(targets) {
  const elk = new ELK();
  return async () => {
    const children = targets.map((_, index) => ({ id: `${index}`, width: 240, height: 340 }));
    const edges = targets.flatMap((all, from) =>
      all.map((to) => ({ id: `${from}-${to}`, sources: [`${from}`], targets: [`${to}`] })),
    );
    const laidOut = await elk.layout({
      id: "root",
      layoutOptions: { "elk.algorithm": "layered", "elk.layered.thoroughness": "1" },
      children,
      edges,
    });
    const places = new Set(laidOut.children?.map(({ x, y }) => `${x} ${y}`));
    return [places.size, laidOut.edges?.filter((edge) => "sections" in edge).length ?? 0];
  };
}
