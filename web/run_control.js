// Starts the control of each `run` widget on "increment". Older editors start every control on
// "randomize", and a series of random runs would not add up to the mix.
import { app } from "../../scripts/app.js";
import { CUT_PEOPLE, MIX_PROMPT_TEXT, widgetNamed } from "./nodes.js";

const NODES_THAT_DEAL = ["EvenhandCast", "EvenhandPrompt", CUT_PEOPLE, MIX_PROMPT_TEXT];

app.registerExtension({
  name: "evenhand.runControl",
  nodeCreated(node) {
    if (!NODES_THAT_DEAL.includes(node.comfyClass)) return;
    const control = widgetNamed(node, "run")?.linkedWidgets?.[0];
    if (control) control.value = "increment";
  },
});
