// What our nodes said in their last run. It is kept for each open workflow, and not on the nodes,
// which the editor makes anew after an undo or a change of tab.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";

const resultsByWorkflow = new WeakMap();
const workflowOfJob = new Map();
const NO_WORKFLOW = {};

export const activeWorkflow = () => app.extensionManager?.workflow?.activeWorkflow ?? NO_WORKFLOW;

function resultsOfWorkflow(workflow) {
  if (!resultsByWorkflow.has(workflow)) resultsByWorkflow.set(workflow, new Map());
  return resultsByWorkflow.get(workflow);
}

const resultsOfJob = (id) => resultsOfWorkflow(workflowOfJob.get(id)?.deref() ?? activeWorkflow());

/** By a node's id in the queued graph: its `text`, its `report` or `set`, and whether it `warns` or `failed`. */
export const resultOf = (id) => resultsOfWorkflow(activeWorkflow()).get(id);

// The user may be on another tab by the time that a job ends, so its workflow is noted when it is sent.
const queuePrompt = api.queuePrompt.bind(api);
api.queuePrompt = async (...args) => {
  const workflow = new WeakRef(activeWorkflow());
  const answer = await queuePrompt(...args);
  workflowOfJob.set(answer.prompt_id, workflow);
  return answer;
};

api.addEventListener("execution_start", ({ detail }) => {
  const results = resultsOfJob(detail.prompt_id);
  for (const [id, result] of results) {
    if (result.failed) results.delete(id);
  }
});

api.addEventListener("executed", ({ detail: { prompt_id, node, output } }) => {
  if (!output?.text) return;
  resultsOfJob(prompt_id).set(String(node), {
    text: output.text.join?.("\n"), // other packs' nodes may give a text that is not a list
    warns: output.warns?.[0],
    report: output.report?.[0],
    set: output.set?.[0],
  });
});

// A slow node sends its cost and its warnings before it starts to work.
api.addEventListener("evenhand.notes", ({ detail: { prompt_id, node, text, warns } }) => {
  resultsOfJob(prompt_id).set(String(node), { text, warns });
});

api.addEventListener("execution_error", ({ detail }) => {
  const text = `Error: ${detail.exception_message.trim()}`;
  resultsOfJob(detail.prompt_id).set(String(detail.node_id), { text, failed: true });
});
