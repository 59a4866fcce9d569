"""The host's progress bar and Cancel button."""

from ...common.progress import Progress


def host_progress() -> Progress:
    import comfy.model_management
    import comfy.utils

    bar = comfy.utils.ProgressBar(1)

    def report(done: int, total: int) -> None:
        comfy.model_management.throw_exception_if_processing_interrupted()
        bar.update_absolute(done, max(total, 1))

    return report
