// "Fill the set": runs the workflow, one queue after another, until the set is full or the budget is spent.
import { api } from "../../scripts/api.js";
import { app } from "../../scripts/app.js";
import { FlatGraph } from "./flat_graph.js";
import { KEEP } from "./nodes.js";
import { PromptPath } from "./prompt_path.js";
import { activeWorkflow } from "./results.js";
import { mixNodeOf, namesASet, setNameOf } from "./sets.js";
import { translated } from "./texts.js";

const TRIES_FOR_EACH_ROLE = 2; // on average, if Keep's `budget` is 0
const LOOK_AGAIN_MILLISECONDS = 2000;
const STOPPED = "Stopped. Press Fill the set to go on.";

// The editor makes a node anew after an undo or a change of tab, so a fill is kept by its node's id.
const fillsByWorkflow = new WeakMap();

/** The latest fill of a Keep node in the open workflow. */
export const fillOf = (keep) => fillsByWorkflow.get(activeWorkflow())?.get(keep.id);

export function startFill(keep, setName) {
  const workflow = activeWorkflow();
  if (!fillsByWorkflow.has(workflow)) fillsByWorkflow.set(workflow, new Map());
  const fill = new Fill(workflow, keep.id, setName, budgetOf(keep));
  fillsByWorkflow.get(workflow).set(keep.id, fill);
  fill.run();
}

/** A budget that is wired to anything but a plain number is not known before a run, and counts as 0. */
function budgetOf(keep) {
  const socket = keep.socketNamed("budget");
  const supplier = new FlatGraph().sourceOf(socket)?.instance.node;
  if (!supplier) return socket.typedValue;
  return supplier.type.startsWith("Primitive") ? Number(supplier.widgets[0].value) : 0;
}

class Fill {
  isRunning = true;
  isStopping = false;
  drawn = 0;
  /** The `text` that says why it ended, and whether the set `isFull`, it `warns` or it `listsMissing`. */
  ending = null;
  #lastQueueSize = 1;

  constructor(workflow, keepId, setName, budget) {
    Object.assign(this, { workflow, keepId, setName, budget });
  }

  /** Lets the running queue finish, so that its pictures are kept. */
  stop() {
    this.isStopping = true;
  }

  async run() {
    try {
      while (!this.ending) this.ending = await this.#queueOnce();
    } catch {
      this.ending = warning("The server could not be reached. Press Fill the set to go on.");
    }
    this.isRunning = false;
  }

  /** Waits until the workflow is open, since the editor can queue no other. Returns its graph and Keep. */
  async #findKeep() {
    let wasAbsent = false;
    for (;;) {
      const graph = new FlatGraph();
      const keep = graph.queued.find(({ id, node }) => id === this.keepId && node.type === KEEP);
      const isOpen = activeWorkflow() === this.workflow;
      if (isOpen && keep?.isActive && setNameOf(graph, keep) === this.setName)
        return { graph, keep };
      if (isOpen && wasAbsent) return {};
      // While tabs change, the open workflow and the canvas disagree for a moment. So it looks twice.
      wasAbsent = isOpen;
      await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MILLISECONDS));
    }
  }

  /** Returns the fill's ending, or null if it goes on. */
  async #queueOnce() {
    const { graph, keep } = await this.#findKeep();
    if (app.processingQueue || onNextJob) return nextStatus(); // the user or another fill is queueing
    if (this.isStopping || !keep) return { text: translated(STOPPED) };

    const mix = mixNodeOf(graph, keep);
    const asksForSet = Boolean(mix) && namesASet(graph, mix);
    const leastQueueSize = asksForSet
      ? PromptPath.fromMixNode(graph, mix.node).picturesForEachPrompt
      : this.#lastQueueSize;
    const left = this.budget ? this.budget - this.drawn : Infinity;
    if (left < leastQueueSize) {
      return warning("The budget of {budget} pictures is spent. Still missing:", this, true);
    }
    const jobId = await queueWorkflow((nodes) => {
      if (!asksForSet || left === Infinity) return;
      const { inputs } = nodes[mix.id];
      const affordable = Math.floor(left / leastQueueSize);
      inputs.at_once = Math.min(affordable, Array.isArray(inputs.at_once) ? 1 : inputs.at_once);
    });
    const counts = jobId && (await outputsOf(jobId))?.[this.keepId]?.counts?.[0];
    if (!counts) return warning("The last queue did not finish, so the filling has stopped.");

    const result = JSON.parse(counts);
    this.drawn += result.given;
    this.#lastQueueSize = result.given;
    this.budget ||= TRIES_FOR_EACH_ROLE * result.was_missing * leastQueueSize;
    if (!result.missing) {
      return { text: translated("The set is full, after {drawn} pictures.", this), isFull: true };
    }
    return result.new ? null : warning("The workflow repeats its pictures. Let its seed change.");
  }
}

const warning = (text, values, listsMissing = false) => ({
  text: translated(text, values),
  warns: true,
  listsMissing,
});

// The editor's Run does not say which job it started, so the next job that it sends is caught here.
let onNextJob = null;
const sendJob = api.queuePrompt.bind(api);
api.queuePrompt = (number, job, ...more) => {
  const send = () => sendJob(number, job, ...more);
  const catcher = onNextJob;
  onNextJob = null;
  return catcher ? catcher(job, send) : send();
};

/** Presses Run. `change` may alter the nodes that are sent. Returns the job's id, unless it is refused. */
async function queueWorkflow(change) {
  let jobId = null;
  onNextJob = async (job, send) => {
    change(job.output);
    const answer = await send();
    jobId = answer.prompt_id;
    return answer;
  };
  try {
    await app.queuePrompt(0, 1);
  } finally {
    onNextJob = null;
  }
  return jobId;
}

/** Waits for a job to end. Returns its outputs, or nothing if it failed, was cancelled or is gone. */
async function outputsOf(jobId) {
  const ask = async (route) => (await api.fetchApi(route, { cache: "no-store" })).json();
  for (;;) {
    const changed = nextStatus();
    const { queue_running, queue_pending } = await ask("/queue");
    if (![...queue_running, ...queue_pending].some(([, id]) => id === jobId)) break;
    await changed;
  }
  const job = (await ask(`/history/${jobId}`))[jobId];
  return job?.status.status_str === "success" ? job.outputs : undefined;
}

/** Waits until the server's queue changes, or a little while has passed. */
function nextStatus() {
  return new Promise((resolve) => {
    const done = () => {
      api.removeEventListener("status", done);
      resolve();
    };
    api.addEventListener("status", done);
    setTimeout(done, LOOK_AGAIN_MILLISECONDS);
  });
}
