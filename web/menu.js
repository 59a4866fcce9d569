// Our items in a node's right-click menu.
import { app } from "../../scripts/app.js";
import { editAround } from "./edit_workflow.js";
import { FlatGraph } from "./flat_graph.js";
import { keepASet, wireOfResults } from "./keep_a_set.js";
import { feedPrompts, mixThisPrompt } from "./mix_this.js";
import { CUT_PEOPLE, MIX_PROMPT_TEXT } from "./nodes.js";
import { promptBoxesOf } from "./prompt_boxes.js";
import { PromptPath } from "./prompt_path.js";
import { recastWithThis } from "./recast_with_this.js";
import { translated } from "./texts.js";
import { addMissingWires, missingWires } from "./wiring.js";

const SEPARATOR = null;

/** The editor records all that `change` does as one step, so one undo takes it back. */
function menuItem(content, change) {
  const callback = () => {
    app.canvas.emitBeforeChange();
    try {
      change();
    } finally {
      app.canvas.emitAfterChange();
      app.canvas.setDirty(true, true);
    }
  };
  return { content, callback };
}

function itemsForMixNode(graph, { node, parent }) {
  if (parent) return [];
  const isFullyWired = Object.values(missingWires(graph, node)).every((list) => !list.length);
  const results = wireOfResults(graph, node);
  return [
    !isFullyWired && menuItem(translated("Wire seeds and names"), () => addMissingWires(node)),
    results && menuItem(translated("Keep a set"), () => keepASet(node, results)),
  ].filter(Boolean);
}

/** A picture gets one mix at most. If it has one already, the box may take the same prompts. */
function itemsForPromptBox(graph, box, suffix) {
  if (isPartOfRecast(graph, box)) return [];
  const existing = mixNodeOfSamePictures(graph, box);
  if (!existing)
    return [menuItem(translated("Mix this prompt") + suffix, () => mixThisPrompt(graph, box))];
  if (existing.parent || areWiredTogether(graph, box, existing)) return [];
  const replacePrompt = () => {
    feedPrompts(existing.node, box.outermost);
    addMissingWires(existing.node);
  };
  return [menuItem(translated("Replace with the mixed prompt") + suffix, replacePrompt)];
}

/** Says whether the box's text goes to a model that takes the instructions of Cut People. */
function isPartOfRecast(graph, box) {
  const instructed = graph.queued
    .filter(({ node }) => node.type === CUT_PEOPLE)
    .flatMap((cut) => graph.socketsFedBy(cut, cut.node.findOutputSlot("instructions")));
  const users = graph.socketsBehind(box.outermost).map((socket) => socket.instance);
  const carriesText = (socket) => socket.input.type === "STRING";
  const reached = graph.downstream(
    instructed.map((socket) => socket.instance),
    carriesText,
  );
  return users.some((user) => reached.includes(user));
}

/** The Mix Prompt Text that already has a part in the pictures of this box's prompt, if any. */
function mixNodeOfSamePictures(graph, box) {
  const path = PromptPath.fromBox(graph, box);
  return graph.queued
    .filter(({ node }) => node.type === MIX_PROMPT_TEXT)
    .find(
      (each) =>
        path.instances.includes(each) || PromptPath.fromMixNode(graph, each.node).meets(path),
    );
}

/** Says whether the box's text goes into that node, or comes out of it. */
function areWiredTogether(graph, box, instance) {
  const source = graph.sourceOf(box);
  if (source && graph.upstream([source.instance]).includes(instance)) return true;
  const users = graph.socketsBehind(box.outermost).map((socket) => socket.instance);
  return graph.downstream(users).includes(instance);
}

function itemsFor(graph, instance) {
  if (instance.node.type === MIX_PROMPT_TEXT) return itemsForMixNode(graph, instance);
  // The likeliest box comes first, and only the others need their names.
  const items = promptBoxesOf(graph, instance).flatMap((box, index) =>
    itemsForPromptBox(graph, box, index === 0 ? "" : ` (${box.label})`),
  );
  const edit = editAround(graph, instance);
  if (edit) items.push(menuItem(translated("Recast with this"), () => recastWithThis(graph, edit)));
  return items;
}

app.registerExtension({
  name: "evenhand.menu",
  getNodeMenuItems(node) {
    const graph = new FlatGraph();
    const instance = graph.instanceOf(node);
    const items = instance ? itemsFor(graph, instance) : [];
    return items.length ? [SEPARATOR, ...items] : [];
  },
});
