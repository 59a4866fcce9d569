// Has `run` count the queues, so that each goes on with the deal.
import { app } from "../../scripts/app.js";
import { CUT_PEOPLE, MIX_PROMPT_TEXT, runAfter, widgetNamed } from "./nodes.js";
import { translated } from "./texts.js";

const NODES_WITH_A_CONTROL = ["EvenhandCast", "EvenhandPrompt", CUT_PEOPLE, MIX_PROMPT_TEXT];
const CONTROL_NAME = "run after a queue";
const INCREMENT = "increment";

/** Older editors start every control on "randomize", and random runs would not add up to the mix. */
function startOnIncrement(node) {
  const control = widgetNamed(node, "run")?.linkedWidgets?.[0];
  if (control) control.value = INCREMENT;
}

/**
 * The editor's own control would take a place among the saved values, and shift those of Recast's
 * released workflows. So this one keeps its choice in the node's properties.
 */
function addControl(node) {
  const choose = (value) => (node.properties.run_control = value);
  const options = { values: [INCREMENT, "fixed"], serialize: false };
  const control = node.addWidget("combo", CONTROL_NAME, INCREMENT, choose, options);
  control.label = translated(CONTROL_NAME);
  control.serialize = false;
  control.afterQueued = ({ isPartialExecution } = {}) => {
    if (control.value === INCREMENT && !isPartialExecution) widgetNamed(node, "run").value += 1;
  };
  runAfter(node, "onConfigure", () => (control.value = node.properties.run_control ?? INCREMENT));
}

app.registerExtension({
  name: "evenhand.runControl",
  nodeCreated(node) {
    if (NODES_WITH_A_CONTROL.includes(node.comfyClass)) startOnIncrement(node);
    if (node.comfyClass === "EvenhandRecast") addControl(node);
  },
});
