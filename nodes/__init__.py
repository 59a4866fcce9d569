"""The node table. Ids, input names, widget order and output order are public and never change."""

from typing import Any

from . import (
    baselines,
    calibration,
    casts,
    checked,
    dual_space,
    methods,
    naming,
    people,
    plugins,
    preview,
    prompt_text,
    prompts,
    readers,
    recast,
    report,
    restore_role,
    samples,
    steering,
    tables,
)
from .host.running import host_server

_NODES = {
    "EvenhandPromptText": (prompt_text.MixPromptText, "Mix Prompt Text"),
    "EvenhandRestoreRole": (restore_role.RestoreRole, "Restore Role"),
    "EvenhandPrompt": (prompts.MixPrompt, "Mix Prompt"),
    "EvenhandRecast": (recast.Recast, "Recast"),
    "EvenhandCheckedSampler": (checked.CheckedSampler, "Checked Sampler"),
    "EvenhandInstallModel": (samples.InstallSampleModel, "Install Sample Model"),
    "EvenhandBuildTable": (tables.BuildTable, "Build Table"),
    "EvenhandSaveTable": (tables.SaveTable, "Save Table"),
    "EvenhandLoadTable": (tables.LoadTable, "Load Table"),
    "EvenhandInspectTable": (tables.InspectTable, "Inspect Table"),
    "EvenhandCast": (casts.DealCast, "Cast"),
    "EvenhandSteer": (steering.Steer, "Steer"),
    "EvenhandApplyCast": (steering.ApplyCast, "Apply Cast"),
    "EvenhandRewritePrompt": (steering.RewritePrompt, "Rewrite Prompt"),
    "EvenhandApplyMethod": (methods.ApplyMethod, "Apply Method"),
    "EvenhandBlend": (casts.Blend, "Blend"),
    "EvenhandSweep": (calibration.Sweep, "Sweep"),
    "EvenhandCalibrate": (calibration.Calibrate, "Calibrate"),
    "EvenhandFitRice": (plugins.FitRice, "Fit RICE"),
    "EvenhandTrainRiidl": (plugins.TrainRiidl, "Train RIIDL"),
    "EvenhandSavePlugin": (plugins.SavePlugin, "Save Plug-in"),
    "EvenhandLoadPlugin": (plugins.LoadPlugin, "Load Plug-in"),
    "EvenhandApplyRice": (dual_space.ApplyRice, "Apply RICE"),
    "EvenhandApplyRiidl": (dual_space.ApplyRiidl, "Apply RIIDL"),
    "EvenhandDualSpace": (dual_space.DualSpace, "Dual Space"),
    "EvenhandDebiasVL": (baselines.DebiasVL, "DebiasVL"),
    "EvenhandConceptAlgebra": (baselines.ConceptAlgebra, "Concept Algebra"),
    "EvenhandEditWeights": (baselines.EditWeights, "Edit Weights"),
    "EvenhandFindPeople": (people.FindPeople, "Find People"),
    "EvenhandPerceived": (readers.ReadPerceived, "Perceived"),
    "EvenhandFairFace": (readers.ReadFairFace, "FairFace"),
    "EvenhandAsk": (readers.ReadAsk, "Ask"),
    "EvenhandSkinTone": (readers.ReadSkinTone, "Skin Tone"),
    "EvenhandCoherence": (readers.ReadCoherence, "Coherence"),
    "EvenhandSandboxReader": (readers.ReadSandbox, "Sandbox Reader"),
    "EvenhandScenesReader": (readers.ReadScenes, "Scenes Reader"),
    "EvenhandRead": (readers.ReadWith, "Read With"),
    "EvenhandReport": (report.MakeReport, "Report"),
}

NODE_CLASS_MAPPINGS: dict[str, Any] = {key: node for key, (node, _) in _NODES.items()}
NODE_DISPLAY_NAME_MAPPINGS = {key: f"{name} (Evenhand)" for key, (_, name) in _NODES.items()}

if _server := host_server():
    preview.add_route(_server)
    _server.add_on_prompt_handler(naming.store_again)
