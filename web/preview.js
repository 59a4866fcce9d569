// What Mix Prompt Text shows before anything is queued: how many pictures, and each one's prompt.
import { api } from "../../scripts/api.js";
import { promptToQueue } from "./choices.js";
import { PromptPath } from "./prompt_path.js";
import { boardOf } from "./sets.js";
import { missingWires } from "./wiring.js";

const RETRY_MILLISECONDS = 5000;
const HOW_TO_WIRE = 'Right-click this node, and choose "Wire seeds and names".';

// For each node: the `body` last sent to the server, its `answer`, and whether it `isWaiting`.
const requests = new WeakMap();

/**
 * Returns the `text` to show, and whether it `warns` or `failed`.
 * `lastRun` is shown where the prompts cannot be known before the graph runs.
 */
export function previewOf(graph, instance, lastRun) {
  const values = inputValues(graph, instance);
  const path = PromptPath.fromMixNode(graph, instance.node);
  const warning = wiringWarning(graph, instance.node);
  const failed = lastRun?.failed;
  const problems = [];
  if (failed) problems.push(lastRun.text.replace("Error:", "Error in the last run:"));
  if (warning) problems.push(warning);

  if (Object.values(values).includes(null)) {
    const lines = [...problems];
    if (values.count && values.set === "") {
      const prompts = values.only ? 1 : values.count;
      lines.unshift(`${whatQueueMakes(path, prompts)} for each prompt that is wired in.`);
    }
    if (!lastRun) lines.push("The prompts appear here after a run, since an input is wired.");
    else if (!failed) lines.push(`The last run:\n${lastRun.text}`);
    return { text: lines.join("\n"), warns: Boolean(warning) || lastRun?.warns, failed };
  }

  const set = values.set?.trim();
  if (set) values.stamp = boardOf(set).stamp; // so that the server is asked again when the set changes
  const answer = latestAnswer(instance.node, values);
  if (!answer) return lastRun;
  if (answer.error) return { text: `Error: ${answer.error}`, failed: true };
  const lines = [`${whatQueueMakes(path, answer.prompts)}.`, ...problems, answer.notes];
  return { text: lines.join("\n"), warns: Boolean(warning) || answer.warns, failed };
}

function wiringWarning(graph, node) {
  const { seeds, rewriters } = missingWires(graph, node);
  if (seeds.length)
    return `Warning: \`seeds\` is not wired, so pictures would repeat. ${HOW_TO_WIRE}`;
  if (rewriters.length) {
    return `Warning: a language model rewrites the prompt, and may lose the role. ${HOW_TO_WIRE}`;
  }
  return null;
}

function whatQueueMakes(path, prompts) {
  const results = counted(
    prompts * path.picturesForEachPrompt,
    path.makesVideo ? "video" : "picture",
  );
  const paidCalls = prompts * path.paidCallsForEachPrompt;
  if (!paidCalls) return `The next queue makes ${results}`;
  return `The next queue makes ${results}, in ${counted(paidCalls, "paid API call")}`;
}

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** The inputs that decide the prompts, by name, as they would be queued. */
function inputValues(graph, instance) {
  const sockets = instance.sockets.filter(
    ({ widget, input }) => widget && input.name !== "filename_prefix",
  );
  return Object.fromEntries(sockets.map((socket) => [socket.input.name, valueOf(graph, socket)]));
}

/** Returns null for a value that is only worked out while the graph runs. */
function valueOf(graph, socket) {
  const supplier = graph.sourceOf(socket)?.instance.node;
  if (supplier) {
    const hasWires = supplier.inputs?.some((input) => input.link != null);
    return supplier.type.startsWith("Primitive") && !hasWires ? supplier.widgets[0].value : null;
  }
  const isOurPromptBox = socket.input.name === "prompt" && socket.outermost === socket;
  return isOurPromptBox ? promptToQueue(socket.instance.node, socket.widget) : socket.typedValue;
}

/** Returns the server's last answer, and asks again if the values have changed since. */
function latestAnswer(node, values) {
  if (!requests.has(node)) requests.set(node, {});
  const request = requests.get(node);
  const body = JSON.stringify(values);
  if (request.body !== body && !request.isWaiting) askServer(request, body);
  return request.answer;
}

async function askServer(request, body) {
  Object.assign(request, { body, isWaiting: true });
  try {
    const response = await api.fetchApi("/evenhand/preview", { method: "POST", body });
    request.answer = await response.json();
  } catch {
    request.answer = undefined;
    setTimeout(() => delete request.body, RETRY_MILLISECONDS); // so the same values are sent again
  }
  request.isWaiting = false;
}
