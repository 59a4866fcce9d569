// Shows a node's notes on the node. They are not saved with the workflow.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";

const HEIGHTS = {
  EvenhandPrompt: 150,
  EvenhandPromptText: 150,
  EvenhandRecast: 150,
  EvenhandCheckedSampler: 150,
  EvenhandInstallModel: 150,
  EvenhandCast: 100,
  EvenhandFindPeople: 70,
  EvenhandSaveTable: 90,
  EvenhandSavePlugin: 90,
  EvenhandReport: 150,
};

function addNotes(node, height) {
  const isReport = node.comfyClass === "EvenhandReport";
  const box = document.createElement("textarea");
  box.className = "comfy-multiline-input evenhand-notes";
  box.style.fontSize = isReport ? "18px" : "14px";
  if (isReport) box.style.fontFamily = "sans-serif";
  box.readOnly = true;
  box.placeholder = `${isReport ? "The finding appears" : "Notes appear"} here after a run.`;
  const options = { serialize: false, getMinHeight: () => height };
  if (isReport) options.getMaxHeight = () => height;
  node.addDOMWidget("notes", "evenhand-notes", box, options).serialize = false;
  node.showNotes = (text) => {
    box.value = text;
    box.style.color = /^(Warning|Unmet|No person)/m.test(text) ? "#e8a33d" : "";
  };
  const earlier = node.onExecuted;
  node.onExecuted = function (message) {
    earlier?.apply(this, arguments);
    node.showNotes((message?.text ?? []).join("\n"));
  };
}

app.registerExtension({
  name: "evenhand.notes",
  setup() {
    api.addEventListener("evenhand.notes", ({ detail }) =>
      app.graph.getNodeById(detail.node)?.showNotes?.(detail.text),
    );
  },
  nodeCreated(node) {
    if (node.comfyClass in HEIGHTS) addNotes(node, HEIGHTS[node.comfyClass]);
  },
});
