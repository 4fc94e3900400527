// The data, which data.py describes, and questions about it.
// A node, an edge or a suggestion is its position there. A community is its rank within its level.

async function unpack(base64) {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length).map((_, i) => letters.charCodeAt(i));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export const range = (length) => Array.from({ length }, (_, i) => i);

export function once(compute) {
  let value;
  return () => {
    value ??= compute();
    return value;
  };
}

// How often each key occurs, as [key, count], the commonest first.
export function tally(keys) {
  const counts = new Map();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export const data = await unpack(document.querySelector("#data").textContent);
export const { names, degrees, edges, missing, levels, attributes } = data;

for (const [number, at] of levels.entries()) {
  at.number = number;
  at.rank = data.finest.map((community) => at.holder[community]);
  at.rankOf = once(() => new Map([...at.label, "none"].map((label, rank) => [String(label), rank])));
  // Memberships in communities other than a node's own.
  const { node, label, strength } = at.further;
  at.further = once(() =>
    node.map((node, i) => ({ node, rank: at.rankOf().get(String(label[i])), strength: strength[i] })),
  );
  at.joined = once(() => new Set(at.further().map((row) => `${row.node} ${row.rank}`)));
  at.members = once(() => {
    const lists = at.size.map(() => []);
    for (const [node, rank] of at.rank.entries()) lists[rank].push(node);
    return lists;
  });
}

// The level that is shown.
export let level;
export function setLevel(chosen) {
  level = chosen;
}

export const isPlaced = (rank, at = level) => rank < at.label.length;
export const label = (rank, at = level) => String(at.label[rank] ?? "none");
export const membersOf = (rank, at = level) => at.members()[rank].sort((a, b) => at.place[a] - at.place[b]);
export const attributeOf = (column, node) => column.values[column.codes[node]];

export const isSuspect = (edge) => edge < data.suspects;
export const endsOf = (row, pairs = edges) => [pairs.source[row], pairs.target[row]];
export const otherEnd = (edge, node) => edges.source[edge] + edges.target[edge] - node;
export const edgeReason = (edge) => level.edgeReasons.values[level.edgeReasons.codes[edge]] ?? "";

const incident = once(() => {
  const lists = names.map(() => []);
  edges.source.forEach((source, edge) => {
    lists[source].push(edge);
    lists[edges.target[edge]].push(edge);
  });
  return lists;
});

// The most suspect first.
export const edgesOf = (node) => incident()[node];
export const neighboursOf = (node) => edgesOf(node).map((edge) => otherEnd(edge, node));

export function edgesAmong(nodes) {
  const chosen = new Set(nodes);
  const starts = (node) => edgesOf(node).filter((edge) => edges.source[edge] === node);
  return nodes.flatMap(starts).filter((edge) => chosen.has(edges.target[edge]));
}

// The rows of the edges, or of the suggestions, whose two ends pass the test.
export const pairsWhere = (test, pairs = edges) =>
  range(pairs.source.length).filter((row) => test(pairs.source[row], pairs.target[row]));

export const belongsTo = (node, rank) => level.rank[node] === rank || level.joined().has(`${node} ${rank}`);

const doubted = new Map(data.suspectNodes.map((node, row) => [node, row]));
export const isSuspectNode = (node) => doubted.has(node);
export const nodeReason = (node) => data.nodeReasons[doubted.get(node)] ?? "";
