// Places for a few nodes, as a Map from each to its {x, y}.

import { ascending, degrees, edgesAmong, endsOf, neighboursOf, range } from "./graph.js";

const SWEEPS = 30;
// The height of a dot with its name, and the area that a node gets so that the drawing shows its shape.
const HEIGHT = 34;
const AREA_EACH = 8000;

// Evenly spread points, from the middle outwards.
const spiral = (i, gap) => ({ x: gap * Math.sqrt(i) * Math.cos(2.4 * i), y: gap * Math.sqrt(i) * Math.sin(2.4 * i) });

// The number of steps between each two nodes. Those that no path joins are just beyond the farthest.
function distances(nodes) {
  const index = new Map(nodes.map((node, i) => [node, i]));
  const near = nodes.map(() => []);
  for (const edge of edgesAmong(nodes)) {
    const [i, j] = endsOf(edge).map((node) => index.get(node));
    near[i].push(j);
    near[j].push(i);
  }
  const steps = nodes.map((_, start) => {
    const found = new Map([[start, 0]]);
    for (const [i, count] of found) for (const j of near[i]) if (!found.has(j)) found.set(j, count + 1);
    return found;
  });
  const beyond = 1 + Math.max(...steps.map((found) => Math.max(...found.values())));
  return steps.map((found) => nodes.map((_, j) => found.get(j) ?? beyond));
}

// Points about as far apart as their nodes are in steps: stress, lowered by moving a pair at a time.
function byStress(steps) {
  const n = steps.length;
  const points = range(n).map((i) => spiral(i, 1));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const rate = 30 * 0.001 ** (sweep / SWEEPS);
    for (let k = 0; k < n * n; k++) {
      const pair = (k * 7919 + sweep) % (n * n); // a prime stride mixes the order
      const [i, j] = [pair % n, Math.floor(pair / n)];
      if (i >= j) continue;
      const [a, b, wanted] = [points[i], points[j], steps[i][j]];
      const [dx, dy] = [a.x - b.x, a.y - b.y];
      const move = (Math.min(rate / wanted ** 2, 1) * (1 - wanted / (Math.hypot(dx, dy) || 1))) / 2;
      a.x -= move * dx;
      a.y -= move * dy;
      b.x += move * dx;
      b.y += move * dy;
    }
  }
  return points;
}

// Each node in turn takes the free place nearest to its point, so that no name covers another.
// `widthOf` gives the width of a node's name.
export function spread(nodes, mostWidth, widthOf) {
  const area = Math.min(AREA_EACH, 15 * mostWidth) * nodes.length;
  const width = Math.min(mostWidth, Math.sqrt(1.6 * area));
  const points = byStress(distances(nodes));
  for (const [axis, extent] of Object.entries({ x: width, y: area / width })) {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    for (const point of points) point[axis] = (extent * (point[axis] - low)) / (high - low || 1);
  }
  const taken = [];
  const overlap = (a, b) => Math.abs(a.y - b.y) < HEIGHT && Math.abs(a.x - b.x) < a.half + b.half;
  for (const [i, node] of nodes.entries()) {
    const half = widthOf(node) / 2;
    for (let step = 0; taken.length === i; step++) {
      const { x, y } = spiral(step, 5);
      const spot = { x: Math.max(half, Math.min(points[i].x + x, mostWidth - half)), y: points[i].y + y, half };
      if (!taken.some((other) => overlap(spot, other))) taken.push(spot);
    }
  }
  return new Map(nodes.map((node, i) => [node, taken[i]]));
}

// Two nodes side by side, with their shared neighbours above and their own ones below: first those
// on a path to the other side, and then the least suspect. The two stand `reach` from the middle, and `side`
// is where a name goes.
export function facing(ends, reach) {
  const near = ends.map((end) => new Set(neighboursOf(end).reverse()));
  for (const nodes of near) for (const end of ends) nodes.delete(end);
  // Those with the fewest edges say the most, and a suggestion's reason names them.
  const common = ascending(near[0].intersection(near[1]));
  const shared = common.sort((a, b) => degrees[a] - degrees[b]).slice(0, 5);
  const middle = shared.length && 20 + 26 * shared.length;
  const spots = new Map(shared.map((node, i) => [node, { x: 0, y: 26 * i, side: 1 }]));
  let across = near[1];
  for (const [i, side] of [-1, 1].entries()) {
    const own = [...near[i].difference(near[1 - i])];
    const crossing = own.filter((node) => neighboursOf(node).some((other) => across.has(other)));
    across = new Set([...new Set([...crossing, ...own])].slice(0, 8));
    spots.set(ends[i], { x: reach * side, y: middle, side });
    for (const [j, node] of [...across].entries())
      spots.set(node, { x: side * reach * (1.8 - 0.016 * j * j), y: middle + 40 + 25 * j, side, own: true });
  }
  return spots;
}
