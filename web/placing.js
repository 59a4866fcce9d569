// Finds room for a new node on the canvas, and brings it into view.
import { app } from "../../scripts/app.js";
import { rootGraph } from "./flat_graph.js";

export const GAP = 60;
// Screen pixels that the editor's bars cover, or that stay free at the window's edge.
const MARGIN = { left: 100, top: 150, right: 40, bottom: 40 };
const SMALLEST_READABLE_ZOOM = 0.7;

/** Moves the node to the first free room on the left of its neighbour. */
export function placeLeftOf(node, neighbour) {
  const [width, height] = node.size;
  const top = neighbour.pos[1];
  const isInRow = ({ pos, size }) => top - GAP < pos[1] + size[1] && pos[1] - GAP < top + height;
  const row = rootGraph().nodes.filter((other) => other !== node && isInRow(other));
  const fromRightToLeft = row.sort((a, b) => b.pos[0] - a.pos[0]);
  let left = neighbour.pos[0];
  for (const { pos, size } of fromRightToLeft) {
    const overlaps = left < pos[0] + size[0] && pos[0] < left + width;
    if (overlaps) left = pos[0] - width - 2 * GAP;
  }
  node.pos = [left, top];
}

/** Puts the node at `left` and `top`, and moves all that starts further right out of its way. */
export function placeInNewColumn(node, left, top) {
  const graph = rootGraph();
  const [width, height] = node.size;
  const others = graph.nodes.filter((other) => other !== node);
  const isInRow = ({ pos, size }) => top - GAP < pos[1] + size[1] && pos[1] - GAP < top + height;
  const staying = others.filter((other) => other.pos[0] < left && isInRow(other));
  const start = Math.max(left, ...staying.map(({ pos, size }) => pos[0] + size[0] + GAP));
  const shift = start - left + width + GAP;
  for (const group of graph.groups) {
    const [groupLeft, groupWidth] = [group.pos[0], group.size[0]];
    const holdsLeftPart = others.some(({ pos }) => groupLeft <= pos[0] && pos[0] < left);
    if (groupLeft + groupWidth <= left) continue;
    if (holdsLeftPart) group.size = [groupWidth + shift, group.size[1]];
    else group.pos = [groupLeft + shift, group.pos[1]];
  }
  for (const item of [...others, ...graph.reroutes.values()]) {
    if (item.pos[0] >= left) item.pos = [item.pos[0] + shift, item.pos[1]];
  }
  node.pos = [start, top];
}

/** Selects the node and shows it at a size that can be read, with its neighbour if there is room. */
export function bringIntoView(node, neighbour) {
  const { canvas } = app;
  if (canvas.graph !== rootGraph()) canvas.setGraph(rootGraph());
  const screen = canvas.canvas.getBoundingClientRect();
  const widthOfBoth = neighbour.pos[0] + neighbour.size[0] - node.pos[0];
  const zoomToFit = Math.min(
    (screen.height - MARGIN.top - MARGIN.bottom) / node.size[1],
    (screen.width - MARGIN.left - MARGIN.right) / widthOfBoth,
  );
  const zoom = Math.max(SMALLEST_READABLE_ZOOM, Math.min(1, zoomToFit));
  canvas.ds.scale = zoom;
  canvas.ds.offset[0] = MARGIN.left / zoom - node.pos[0];
  canvas.ds.offset[1] = MARGIN.top / zoom - node.pos[1];
  canvas.selectNode(node);
}
