// Shows a node's notes on the node, and offers starting mixes. Neither is saved with the workflow.
import { app } from "../../scripts/app.js";

const SHOWS_NOTES = ["EvenhandPrompt", "EvenhandPromptText", "EvenhandInstallModel"];
const OWN = "your own";

function addStarters(node, starters) {
  const mix = node.widgets.find((widget) => widget.name === "mix");
  let own = null;
  const choose = (name) => {
    if (!Object.values(starters).includes(mix.value)) own = mix.value;
    mix.value = starters[name] ?? own ?? mix.value;
  };
  const values = [OWN, ...Object.keys(starters)];
  node.addWidget("combo", "start from", OWN, choose, { values, serialize: false }).serialize = false;
}

function addNotes(node) {
  const box = document.createElement("textarea");
  box.className = "comfy-multiline-input evenhand-notes";
  box.readOnly = true;
  box.placeholder = "Notes appear here after a run.";
  const options = { serialize: false, getMinHeight: () => 150 };
  node.addDOMWidget("notes", "evenhand-notes", box, options).serialize = false;
  const earlier = node.onExecuted;
  node.onExecuted = function (message) {
    earlier?.apply(this, arguments);
    box.value = (message?.text ?? []).join("\n");
  };
}

app.registerExtension({
  name: "evenhand.notes",
  nodeCreated(node) {
    if (!SHOWS_NOTES.includes(node.comfyClass)) return;
    const starters = node.constructor.nodeData?.input?.required?.mix?.[1]?.starters;
    if (starters) addStarters(node, starters);
    addNotes(node);
    node.setSize([420, node.computeSize()[1] + (starters ? 160 : 0)]);
  },
});
