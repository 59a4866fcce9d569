// "Mix this prompt": adds a Mix Prompt Text node, moves a prompt into it, and wires it up.
import { app } from "../../scripts/app.js";
import { connect, FlatGraph, rootGraph } from "./flat_graph.js";
import { MIX_PROMPT_TEXT, widgetNamed } from "./nodes.js";
import { bringIntoView, placeLeftOf } from "./placing.js";
import { boxesWithSameText } from "./prompt_boxes.js";
import { PromptPath } from "./prompt_path.js";
import { giveSampleMix, loadsSampleModel } from "./sample_models.js";
import { addMissingWires } from "./wiring.js";

const NEW_NODE_SIZE = [480, 780];

export function mixThisPrompt(graph, clickedBox) {
  const box = boxWhereTyped(graph, clickedBox);
  if (box.link && box.instance.parent) {
    const detail =
      "This prompt is made inside the subgraph. Use Mix this prompt on the node where it is typed.";
    app.extensionManager.toast.add({ severity: "warn", summary: "Evenhand", detail, life: 8000 });
    return;
  }
  const boxesToFeed = [box, ...boxesWithSameText(graph, box)];
  const neighbour = box.instance.topLevelNode;

  const mixNode = LiteGraph.createNode(MIX_PROMPT_TEXT);
  rootGraph().add(mixNode);
  mixNode.setSize(NEW_NODE_SIZE);
  placeLeftOf(mixNode, neighbour);
  takeOverPrompt(graph, mixNode, box);
  for (const each of boxesToFeed) feedPrompts(mixNode, each);
  addMissingWires(mixNode);
  const wired = new FlatGraph();
  const needed = wired.upstream(PromptPath.fromMixNode(wired, mixNode).instances);
  if (loadsSampleModel(needed)) giveSampleMix(mixNode);
  bringIntoView(mixNode, neighbour);
}

export function feedPrompts(mixNode, box) {
  connect(mixNode, "prompts", box, "prompt");
  if (box.widget) box.widget.value = ""; // or the old text would still be shown there, greyed
}

/** A box that is wired to a plain text node has its prompt typed there. */
function boxWhereTyped(graph, box) {
  const source = graph.sourceOf(box);
  const isPlainText = source?.instance.node.type.startsWith("PrimitiveString");
  return isPlainText ? boxWhereTyped(graph, source.instance.sockets[0]) : box.outermost;
}

/** Gives the new node the box's text, or the wire that the box had. */
function takeOverPrompt(graph, mixNode, box) {
  const prompt = widgetNamed(mixNode, "prompt");
  if (graph.sourceOf(box)) {
    const supplier = rootGraph().getNodeById(box.link.origin_id);
    supplier.connect(box.link.origin_slot, mixNode, mixNode.findInputSlot("prompt"));
    prompt.value = "";
    return;
  }
  const text = box.widget?.value ?? "";
  // Braces that the old box passed on, as in "{caption}", must not be taken for a choice here.
  const boxMadeChoices = !box.instance.node.subgraph && box.widget?.dynamicPrompts;
  prompt.value = boxMadeChoices ? text : text.replace(/\{([\w ]+)\}/g, "\\{$1\\}");
}
