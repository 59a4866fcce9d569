// Shows each node's notes and errors: in a box on the node, or else in a panel under it or under the
// subgraph that hides it. They are not saved with the workflow.
import { app } from "../../scripts/app.js";
import { FlatGraph } from "./flat_graph.js";
import { CUT_PEOPLE, isOurs, KEEP, MIX_PROMPT_TEXT, REPORT } from "./nodes.js";
import { withPaidCalls } from "./paid_edits.js";
import { showPanels } from "./panels.js";
import { previewOf } from "./preview.js";
import { resultOf } from "./results.js";
import { translated } from "./texts.js";
import "./keep_board.js"; // scripts load in any order, and the notes go below all else

// The nodes that have a box for their notes, with its height in pixels.
const BOX_HEIGHTS = {
  EvenhandKeep: 110,
  EvenhandPrompt: 170,
  EvenhandPromptText: 260,
  EvenhandRestoreRole: 70,
  EvenhandRecast: 150,
  EvenhandCutPeople: 150,
  EvenhandPastePeople: 150,
  EvenhandCheckedSampler: 150,
  EvenhandInstallModel: 150,
  EvenhandCast: 150,
  EvenhandFindPeople: 70,
  EvenhandSaveTable: 90,
  EvenhandSavePlugin: 90,
  EvenhandReport: 150,
};
const REFRESH_MILLISECONDS = 200;
const ERROR_COLOUR = "#ff8a80";
const WARNING_COLOUR = "#e8a33d";

const boxes = new WeakMap();

function colourOf(notes) {
  if (notes?.failed) return ERROR_COLOUR;
  return notes?.warns ? WARNING_COLOUR : "";
}

function addBox(node, height) {
  const isReport = node.comfyClass === REPORT;
  const box = document.createElement("textarea");
  box.className = "comfy-multiline-input evenhand-notes";
  Object.assign(box.style, { fontSize: isReport ? "18px" : "16px", fontFamily: "sans-serif" });
  box.readOnly = true;
  box.placeholder = translated(
    isReport ? "The finding appears here after a run." : "Notes appear here after a run.",
  );
  const options = { serialize: false, getMinHeight: () => height };
  // Any more room goes to Report's chart, or to Keep's board.
  if (isReport || node.comfyClass === KEEP) options.getMaxHeight = () => height;
  node.addDOMWidget("notes", "evenhand-notes", box, options).serialize = false;
  boxes.set(node, box);
}

/** The node on the canvas that stands for an instance: itself, or a subgraph that holds it. */
function nodeOnCanvas(instance) {
  if (!instance) return null;
  return instance.node.graph === app.canvas.graph ? instance.node : nodeOnCanvas(instance.parent);
}

/** Two nodes have something to say before they run. */
function notesOf(graph, instance, lastRun) {
  if (instance.node.type === MIX_PROMPT_TEXT) return previewOf(graph, instance, lastRun);
  if (instance.node.type === CUT_PEOPLE) return withPaidCalls(graph, instance, lastRun);
  return lastRun;
}

function refresh() {
  if (!app.canvas?.graph || app.configuringGraph) return;
  const graph = new FlatGraph();
  const panels = new Map();
  for (const instance of graph.queued.filter(({ node }) => isOurs(node))) {
    const { node } = instance;
    const lastRun = resultOf(instance.id);
    const notes = notesOf(graph, instance, lastRun);
    const text = notes?.text ?? "";
    const box = boxes.get(node);
    if (box && box.value !== text) {
      box.value = text;
      box.style.color = colourOf(notes);
    }
    node.showReport?.(lastRun?.report);
    node.showSet?.(graph, instance);

    const visibleNode = nodeOnCanvas(instance);
    const isBoxVisible = box && visibleNode === node;
    if (text && visibleNode && !isBoxVisible) {
      const entry = { title: node.title, text, colour: colourOf(notes) };
      panels.set(visibleNode, [...(panels.get(visibleNode) ?? []), entry]);
    }
  }
  showPanels(panels);
}

app.registerExtension({
  name: "evenhand.notes",
  setup() {
    // Typing, wiring, undo and a change of tab have no event in common, so the graph is polled.
    setInterval(refresh, REFRESH_MILLISECONDS);
  },
  nodeCreated(node) {
    if (node.comfyClass in BOX_HEIGHTS) addBox(node, BOX_HEIGHTS[node.comfyClass]);
  },
});
