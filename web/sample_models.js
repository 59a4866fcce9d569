// The sample models know only a few attributes, so they need a mix of their own.
import { inputOptions, widgetNamed } from "./nodes.js";

const SAMPLE_MODEL_FILE = /^evenhand_(scenes|sandbox)\./;
const READERS = { scenes: "scenes_colours", sandbox: "sandbox" };

/** The reader that chooses among a sample model's pictures, if one of the instances loads such a model. */
export function readerOfSampleModel(instances) {
  const sockets = instances.flatMap((instance) => instance.sockets);
  const match = sockets.map((socket) => SAMPLE_MODEL_FILE.exec(socket.typedValue)).find(Boolean);
  return READERS[match?.[1]];
}

export const loadsSampleModel = (instances) => Boolean(readerOfSampleModel(instances));

export function giveSampleMix(node) {
  widgetNamed(node, "mix").value = inputOptions(node, "mix").starters["The sample models"];
}

/** They follow no instruction, and draw nobody without a job. So the role goes into their caption. */
export function sampleInstruction(caption) {
  return caption.replace(/^(.* of )?((an?|two|three|four) )?/, "$&{role} ");
}
