// The sample models know only a few attributes, so they need a mix of their own.
import { inputOptions, widgetNamed } from "./nodes.js";

const SAMPLE_MODEL_FILE = /^evenhand_(scenes|sandbox)\./;

export function loadsSampleModel(instances) {
  const sockets = instances.flatMap((instance) => instance.sockets);
  return sockets.some((socket) => SAMPLE_MODEL_FILE.test(socket.typedValue));
}

export function giveSampleMix(node) {
  widgetNamed(node, "mix").value = inputOptions(node, "mix").starters["The sample models"];
}

/** They follow no instruction, and draw nobody without a job. So the role goes into their caption. */
export function sampleInstruction(caption) {
  return caption.replace(/^(.* of )?((an?|two|three|four) )?/, "$&{role} ");
}
