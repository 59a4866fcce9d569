// Has the loaders list a file as soon as one of our nodes has written it.
import { app } from "../../scripts/app.js";

const WRITERS = ["EvenhandInstallModel", "EvenhandSaveTable", "EvenhandSavePlugin"];

app.registerExtension({
  name: "evenhand.files",
  nodeCreated(node) {
    if (!WRITERS.includes(node.comfyClass)) return;
    const earlier = node.onExecuted;
    node.onExecuted = function (...given) {
      earlier?.apply(this, given);
      app.refreshComboInNodes();
    };
  },
});
