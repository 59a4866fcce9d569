"""The three visual question answering models, each behind one method: `yes`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from PIL import Image
from torch import Tensor

from ...common.errors import EvenhandError, check_limit
from ...common.hub import revision_of
from ...common.progress import Progress, silent
from ..placement import Placement, on_best_device
from ..weights import load_pretrained, not_loaded, source_of

FOLDER = "vqa"
PRECISIONS = ("auto", "float32", "bfloat16", "float16")


def dtype_for(precision: str, device: torch.device) -> torch.dtype:
    """`auto` is float32 on a CPU and float16 elsewhere."""
    if precision not in PRECISIONS:
        raise EvenhandError(f"The precision is one of {', '.join(PRECISIONS)}, not {precision!r}.")
    automatic = "float32" if device.type == "cpu" else "float16"
    return getattr(torch, automatic if precision == "auto" else precision)


class Vqa:
    """Loaded from the first of `folders` that has a subfolder of its name, else from the hub."""

    name: ClassVar[str]
    repository: ClassVar[str]
    architecture: ClassVar[str]
    most_tokens: ClassVar[int] = 512

    def __init__(
        self,
        folders: Sequence[Path] = (),
        dtype: torch.dtype = torch.float32,
        place: Placement = on_best_device,
        progress: Progress = silent,
    ) -> None:
        import transformers

        source = source_of(self.repository, folders)
        advice = f", or leave '{self.name}' out of the VQA models"
        self.network = load_pretrained(
            self.architecture, self.repository, folders, advice, progress
        ).to(dtype)
        try:
            processor = transformers.AutoProcessor.from_pretrained(
                source, revision=revision_of(source)
            )
        except (OSError, ValueError) as error:
            raise not_loaded(self.repository, folders, advice, error) from error
        self.tokenizer, self.resizer = processor.tokenizer, processor.image_processor
        self.dtype, self.place = dtype, place
        self.description = f"{self.repository}, {str(dtype).removeprefix('torch.')}"
        if source != self.repository:
            self.description += ", local copy"

    def yes(self, image: Image.Image, questions: Sequence[str]) -> Tensor:
        """For each question, the probability that the answer's first token is 'yes'."""
        raise NotImplementedError

    def tokenize(self, questions: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Ids and a mask, padded on the right."""
        text = self.tokenizer(
            list(questions), padding=True, padding_side="right", return_tensors="pt"
        )
        what = f"tokens in a question for {self.name}"
        check_limit(text.input_ids.shape[1], self.most_tokens, what, "Shorten it.")
        return text.input_ids, text.attention_mask

    def _inputs(
        self, image: Image.Image, questions: Sequence[str]
    ) -> tuple[Tensor, Tensor, Tensor]:
        device = self.place(self.network)
        ids, mask = self.tokenize(questions)
        pixels = self.resizer(self._fitted(image), return_tensors="pt").pixel_values
        return pixels.to(device, self.dtype), ids.to(device), mask.to(device)

    def _fitted(self, image: Image.Image) -> Image.Image:
        return image

    def _chance_of_yes(self, logits: Tensor) -> Tensor:
        return logits.float().softmax(-1)[:, self.tokenizer.convert_tokens_to_ids("yes")].cpu()


class Blip(Vqa):
    name, repository, architecture = "blip", "Salesforce/blip-vqa-base", "BlipForQuestionAnswering"

    def yes(self, image: Image.Image, questions: Sequence[str]) -> Tensor:
        # The decoder ignores its cross-attention mask in some versions, so it gets no padding.
        understood, by_length = self.understand(image, questions), defaultdict(list)
        for index, states in enumerate(understood):
            by_length[len(states)].append(index)
        chances = torch.empty(len(questions))
        for indices in by_length.values():
            states = torch.stack([understood[index] for index in indices])
            start = torch.full((len(indices), 1), self.network.decoder_start_token_id)
            chances[indices] = self._chance_of_yes(self._decode(start, states)[:, 0])
        return chances

    def understand(self, image: Image.Image, questions: Sequence[str]) -> list[Tensor]:
        """Each question's states, without padding. The image is looked at once for all of them."""
        pixels, ids, mask = self._inputs(image, questions)
        seen = self.network.vision_model(pixel_values=pixels)[0]
        # Left as a batch of one, the image's keys and values are computed once and broadcast.
        states = self.network.text_encoder(
            input_ids=ids, attention_mask=mask, encoder_hidden_states=seen
        )[0]
        return [row[:length] for row, length in zip(states, mask.sum(1).tolist(), strict=True)]

    def likelihoods(self, question: Tensor, answers: Sequence[str]) -> Tensor:
        """The log probability of each whole answer to one understood question."""
        ids, mask = self.tokenize(answers)
        ids[:, 0] = self.network.decoder_start_token_id
        logits = self._decode(ids[:, :-1], question.expand(len(answers), -1, -1))
        chosen = logits.float().log_softmax(-1).cpu().gather(2, ids[:, 1:, None])[..., 0]
        return (chosen * mask[:, 1:]).sum(1)

    def _decode(self, ids: Tensor, questions: Tensor) -> Any:
        decoder = self.network.text_decoder
        return decoder(input_ids=ids.to(questions.device), encoder_hidden_states=questions).logits


class Git(Vqa):
    name, repository, architecture = "git", "microsoft/git-large-textvqa", "GitForCausalLM"

    def yes(self, image: Image.Image, questions: Sequence[str]) -> Tensor:
        """GIT continues the question, so the answer is predicted at the token before SEP."""
        pixels, ids, mask = self._inputs(image, questions)
        states = self.network.git(
            input_ids=ids, attention_mask=mask, pixel_values=pixels, use_cache=False
        )[0]
        text = states[:, -ids.shape[1] :]  # the image's positions come first
        return self._chance_of_yes(self.network.output(text[range(len(ids)), mask.sum(1) - 2]))


class Vilt(Vqa):
    name, repository = "vilt", "dandelin/vilt-b32-finetuned-vqa"
    architecture, most_tokens = "ViltForQuestionAnswering", 40

    def yes(self, image: Image.Image, questions: Sequence[str]) -> Tensor:
        pixels, ids, mask = self._inputs(image, questions)
        pixels = pixels.expand(len(ids), -1, -1, -1)
        with torch.random.fork_rng([]):  # it shuffles the patches with torch's global generator
            torch.default_generator.manual_seed(0)
            logits = self.network(input_ids=ids, attention_mask=mask, pixel_values=pixels).logits
        return logits.float().softmax(-1)[:, self.network.config.label2id["yes"]].cpu()

    def _fitted(self, image: Image.Image) -> Image.Image:
        """ViLT would round the short side of a very thin strip down to nothing."""
        least = max(image.size) // 16 + 1
        return image.resize((max(image.width, least), max(image.height, least)))


MODELS = {model.name: model for model in (Blip, Git, Vilt)}
