"""The nodes, each with its id and its name. Saved workflows hold the ids, so those never change."""

from ..backends.comfy.running import host_server
from . import (
    checked_sampler,
    cut_people,
    find_people,
    keep,
    keep_board,
    mix_prompt,
    mix_prompt_text,
    paste_people,
    preview,
    readers,
    recast,
    report,
    restore_role,
)
from .papers import (
    apply_method,
    baselines,
    calibration,
    casts,
    dual_space,
    plugins,
    steering,
    tables,
)
from .shared import stored_casts

NODES = {
    "EvenhandPromptText": (mix_prompt_text.MixPromptText, "Mix Prompt Text"),
    "EvenhandRestoreRole": (restore_role.RestoreRole, "Restore Role"),
    "EvenhandKeep": (keep.Keep, "Keep"),
    "EvenhandPrompt": (mix_prompt.MixPrompt, "Mix Prompt"),
    "EvenhandCutPeople": (cut_people.CutPeople, "Cut People"),
    "EvenhandPastePeople": (paste_people.PastePeople, "Paste People"),
    "EvenhandRecast": (recast.Recast, "Recast"),
    "EvenhandCheckedSampler": (checked_sampler.CheckedSampler, "Checked Sampler"),
    "EvenhandBuildTable": (tables.BuildTable, "Build Table"),
    "EvenhandSaveTable": (tables.SaveTable, "Save Table"),
    "EvenhandLoadTable": (tables.LoadTable, "Load Table"),
    "EvenhandInspectTable": (tables.InspectTable, "Inspect Table"),
    "EvenhandCast": (casts.DealCast, "Cast"),
    "EvenhandSteer": (steering.Steer, "Steer"),
    "EvenhandApplyCast": (steering.ApplyCast, "Apply Cast"),
    "EvenhandRewritePrompt": (steering.RewritePrompt, "Rewrite Prompt"),
    "EvenhandApplyMethod": (apply_method.ApplyMethod, "Apply Method"),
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
    "EvenhandFindPeople": (find_people.FindPeople, "Find People"),
    "EvenhandPerceived": (readers.ReadPerceived, "Perceived"),
    "EvenhandFairFace": (readers.ReadFairFace, "FairFace"),
    "EvenhandAsk": (readers.ReadAsk, "Ask"),
    "EvenhandSkinTone": (readers.ReadSkinTone, "Skin Tone"),
    "EvenhandCoherence": (readers.ReadCoherence, "Coherence"),
    "EvenhandRead": (readers.ReadWith, "Read With"),
    "EvenhandReport": (report.MakeReport, "Report"),
}


_server = host_server()
if _server:  # there is none when the pack is imported from Python
    preview.add_route(_server)
    keep_board.add_routes(_server)
    _server.add_on_prompt_handler(stored_casts.store_cached_casts)
