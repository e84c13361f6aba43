// Places a plan's steps in rows, each below those that it needs (after Sugiyama, Tagawa and Toda).

export interface GraphNode {
  name: string;
  needs: string[];
  width: number;
}

/** A step, or a point where a line passes through a row. `x` is its middle. */
export interface Place {
  name?: string;
  row: number;
  x: number;
  width: number;
  above: Place[];
  below: Place[];
}

const gap = 14;
const sweeps = 9;

/** `nodes` come after those that they need. */
export function layOutGraph(nodes: readonly GraphNode[]): { places: Place[]; width: number; rows: number } {
  const rows = arrangeInRows(withoutImpliedNeeds(nodes));
  for (const row of rows) spread(row);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const downwards = sweep % 2 === 0;
    for (const row of downwards ? rows : rows.toReversed()) {
      for (const place of row) {
        const neighbours = downwards ? place.above : place.below;
        if (neighbours.length > 0) place.x = neighbours.reduce((sum, { x }) => sum + x, 0) / neighbours.length;
      }
      spread(row.sort((a, b) => a.x - b.x));
    }
  }
  const places = rows.flat();
  const left = places.reduce((least, { x, width }) => Math.min(least, x - width / 2), Infinity) - gap;
  for (const place of places) place.x = Math.round(place.x - left);
  const width = places.reduce((most, { x, width }) => Math.max(most, x + width / 2), 0) + gap;
  return { places, width, rows: rows.length };
}

/** A line that a longer path implies adds only clutter. */
function withoutImpliedNeeds(nodes: readonly GraphNode[]): GraphNode[] {
  const ancestors = new Map<string, Set<string>>();
  return nodes.map((node) => {
    const implied = new Set(node.needs.flatMap((need) => [...ancestors.get(need)!]));
    ancestors.set(node.name, new Set([...implied, ...node.needs]));
    return { ...node, needs: node.needs.filter((need) => !implied.has(need)) };
  });
}

function arrangeInRows(nodes: readonly GraphNode[]): Place[][] {
  const depths = new Map<string, number>();
  for (const { name, needs } of nodes) depths.set(name, Math.max(-1, ...needs.map((need) => depths.get(need)!)) + 1);
  // A source sits just above its first use.
  for (const source of nodes.filter(({ needs }) => needs.length === 0)) {
    const users = nodes.filter(({ needs }) => needs.includes(source.name));
    if (users.length > 0) depths.set(source.name, Math.min(...users.map(({ name }) => depths.get(name)!)) - 1);
  }

  const rows: Place[][] = Array.from({ length: Math.max(...depths.values()) + 1 }, () => []);
  const add = (row: number, width: number, name?: string) => {
    const place: Place = { name, row, x: 0, width, above: [], below: [] };
    rows[row]!.push(place);
    return place;
  };
  const link = (upper: Place, lower: Place) => {
    upper.below.push(lower);
    lower.above.push(upper);
    return upper;
  };
  const placed = new Map<string, Place>();
  for (const { name, needs, width } of nodes) {
    let end = add(depths.get(name)!, width, name);
    placed.set(name, end);
    // Lines to one step join as early as they can.
    for (const need of needs.map((need) => placed.get(need)!).sort((a, b) => b.row - a.row)) {
      while (end.row > need.row + 1) end = link(add(end.row - 1, 0), end);
      link(need, end);
    }
  }
  return rows;
}

/** Moves a row's places as little as it takes to part them, by pooling neighbours that collide. */
function spread(row: Place[]): void {
  const pools: { members: [Place, offset: number][]; shift: number }[] = [];
  let filled = 0;
  for (const place of row) {
    const offset = filled + place.width / 2;
    filled += place.width + gap;
    const pool: (typeof pools)[number] = { members: [[place, offset]], shift: place.x - offset };
    while (pools.length > 0 && pools.at(-1)!.shift >= pool.shift) {
      const { members, shift } = pools.pop()!;
      pool.shift = (shift * members.length + pool.shift * pool.members.length) / (members.length + pool.members.length);
      pool.members.push(...members);
    }
    pools.push(pool);
  }
  for (const { members, shift } of pools) for (const [place, offset] of members) place.x = offset + shift;
}
