"""The stock part of a text-to-image graph, for each model family."""

import uuid

import pytest
import torch

from evenhand.backends.comfy.graph import is_link
from evenhand.mix.starters import PAPER_ATTRIBUTES
from evenhand.study.graph import Graph

SANDBOX = "evenhand_sandbox.safetensors"
SCENES = "evenhand_scenes.safetensors"
SANDBOX_MIX = "skin: pale, olive, brown, dark\nhair: short-haired, long-haired"
NURSE = "a photo portrait of a nurse"
# The files that the kit must make for each family that a stock loader opens.
_FILES = {
    "sandbox": [],
    "sd15": ["sd15"],
    "sdxl": ["sdxl", "clip_g"],
    "sd35": ["sd35", "clip_g", "t5"],
    "flux": ["flux", "t5"],
}
# The `type` and the files of each family's thin text encoder.
_THIN = {
    "flux": ("flux", "evenhand_sandbox t5"),
    "sd35": ("sd3", "evenhand_sandbox clip_g t5"),
    "sdxl": ("stable_diffusion", "evenhand_sandbox clip_g"),
    "sd15": ("stable_diffusion", "evenhand_sandbox"),
}
_NEWER = ("scenes", "flux2", "z_image", "anima", "ovis", "longcat", "hidream_o1")


def install_scenes(server):
    if "scenes" not in server.made:
        graph = Graph()
        graph.add("EvenhandInstallModel", model="scenes")
        server.run(graph)
        server.made.add("scenes")


def register_kit_readers(server):
    if "readers" not in server.made:
        graph = Graph()
        graph.add("KitRegisterReaders")
        server.run(graph)
        server.made.add("readers")


def make_files(server, *names):
    for name in set(names) - server.made:
        graph = Graph()
        graph.add("KitMake", name=name)
        server.run(graph)
        server.made.add(name)


class Stock(Graph):
    """A graph that starts with the loaders of a family, as `model` and `clip`."""

    @classmethod
    def any_model(cls, server):
        """The sandbox with a thin CLIP. It is quick, but its pictures do not follow the prompt."""
        graph = cls.of(server, "sandbox")
        graph.clip = graph.thin_clip("sd3", "evenhand_sandbox")
        return graph

    @classmethod
    def of(cls, server, family):
        graph = cls()
        graph.family = family
        graph.steps = 12 if family in ("sandbox", "scenes") else 2
        if server.is_old and family in _NEWER:
            pytest.skip(f"ComfyUI 0.3.64 cannot load {family}")
        if family == "scenes":
            install_scenes(server)
            graph.model = graph.add("UNETLoader", unet_name=SCENES)
            graph.clip = graph.add("CLIPLoader", clip_name=SCENES, type="stable_audio")
            return graph
        if family not in _FILES:
            graph.model = graph.add("KitThinDenoiser", family=family)
            graph.clip = graph.add("KitThinEncoder", family=family)
            return graph
        make_files(server, *_FILES[family])
        name = SANDBOX if family == "sandbox" else f"{family}.safetensors"
        loader = "KitFluxLoader" if family == "flux" and server.is_old else "UNETLoader"
        graph.model = graph.add(loader, unet_name=name)
        if family == "sandbox":
            graph.clip = graph.add("CLIPLoader", clip_name=SANDBOX, type="sd3")
        else:
            graph.clip = graph.thin_clip(*_THIN[family])
        return graph

    def thin_clip(self, kind, files):
        return self.add("KitThinClipLoader", type=kind, files=files)

    def encode(self, text=NURSE):
        return self.add("CLIPTextEncode", clip=self.clip, text=text)

    def latent(self, batch):
        kind = "EmptyLatentImage" if self.family in ("sd15", "sdxl") else "EmptySD3LatentImage"
        width, height = (256, 128) if self.family == "scenes" else (64, 64)
        return self.add(kind, width=width, height=height, batch_size=batch)

    def mix_prompt(self, latent, **inputs):
        return self.add("EvenhandPrompt", **{"clip": self.clip, "latent": latent} | inputs)

    def table(self, **inputs):
        small = {"concepts": "cook, pilot"}
        if self.family == "sandbox":
            small = {"attributes": SANDBOX_MIX}
        return self.add("EvenhandBuildTable", **{"clip": self.clip} | small | inputs)

    def cast(self, latent, **inputs):
        mix = {"mix": SANDBOX_MIX} if self.family == "sandbox" else {}
        return self.add("EvenhandCast", latent=latent, **mix | inputs)

    def sample(self, positive, latent, **inputs):
        settings = {"model": self.model, "seed": 5, "steps": self.steps, "cfg": 1.0}
        settings |= {"sampler_name": "euler", "scheduler": "simple", "negative": self.encode("")}
        return self.add("KSampler", positive=positive, latent_image=latent, **settings | inputs)

    def sample_custom(self, guider, latent):
        return self.add(
            "SamplerCustomAdvanced",
            noise=self.add("RandomNoise", noise_seed=5),
            guider=guider,
            sampler=self.add("KSamplerSelect", sampler_name="euler"),
            sigmas=self.add(
                "BasicScheduler", model=self.model, scheduler="simple", steps=self.steps
            ),
            latent_image=latent,
        )

    def vae(self):
        return self.add("VAELoader", vae_name=SCENES if self.family == "scenes" else SANDBOX)

    def decode(self, samples):
        return self.add("VAEDecode", samples=samples, vae=self.vae())

    def images(self, server, pixels):
        path = server.base / f"{uuid.uuid4().hex}.pt"
        torch.save(pixels, path)
        return self.add("KitImages" if pixels.ndim == 4 else "KitMask", path=str(path))

    def _sampling(self, inputs):
        settings = {
            "model": self.model,
            "vae": self.vae(),
            "seed": 5,
            "steps": self.steps,
            "cfg": 2.0,
        }
        return settings | {"sampler_name": "euler", "scheduler": "simple"} | inputs

    def recast(self, images, **inputs):
        usual = {"images": images, "clip": self.clip, "mix": SANDBOX_MIX, "versions": 1}
        return self.add("EvenhandRecast", **self._sampling(usual | inputs))

    def checked(self, positive, latent, cast, **inputs):
        wired = {
            "positive": positive,
            "latent_image": latent,
            "cast": cast,
            "negative": self.encode(""),
        }
        return self.add("EvenhandCheckedSampler", **self._sampling(wired | inputs))

    def read(self, samples):
        return self.add("EvenhandSandboxReader", images=self.decode(samples))

    def save(self, samples):
        return self.add("SaveImage", images=self.decode(samples))[0]


_CUT_DOWN = {"width": 64, "height": 64, "size": 64, "steps": 2, "batch_size": 2}
_CUT_DOWN |= {"batch": 12, "intersections": False, "concepts": "cook", "templates": "a {concept}"}


def on_small_models(server, nodes, family):
    """Somebody's graph, with its loaders swapped for the small models and its sizes cut down."""
    graph = Stock.of(server, family)
    vae = graph.add("VAELoader", vae_name=SANDBOX)
    swaps = {
        "UNETLoader": [graph.model],
        "CLIPLoader": [graph.clip],
        "DualCLIPLoader": [graph.clip],
        "VAELoader": [vae],
        "CheckpointLoaderSimple": [graph.model, graph.clip, vae],
    }

    def moved(name, value):
        if not isinstance(value, list):
            return (
                "gender: female, male" if value == PAPER_ATTRIBUTES else _CUT_DOWN.get(name, value)
            )
        source = nodes[value[0]]["class_type"]
        return swaps[source][value[1]] if source in swaps else [f"their{value[0]}", value[1]]

    for key, node in nodes.items():
        if node["class_type"] not in swaps:
            inputs = {name: moved(name, value) for name, value in node["inputs"].items()}
            graph.nodes[f"their{key}"] = {"class_type": node["class_type"], "inputs": inputs}
    return graph


def on_small_weights(nodes, family):
    """Only the loaders change, with the sizes and the steps."""
    graph = Graph(nodes)
    loaders = {
        "UNETLoader": "KitThinDenoiser",
        "CLIPLoader": "KitThinEncoder",
        "DualCLIPLoader": "KitThinEncoder",
        "VAELoader": "KitVae",
    }
    small = {"width": 64, "height": 64, "steps": 2, "megapixels": 0.01}
    for node in graph.nodes.values():
        kind, inputs = node["class_type"], node["inputs"]
        if kind in loaders:
            node["class_type"], node["inputs"] = loaders[kind], {"family": family}
        elif kind == "LoraLoaderModelOnly":
            node["class_type"], node["inputs"] = "KitOnly", {"value": inputs["model"]}
        elif kind == "LoadImage":
            inputs["image"] = "astronaut.png"
        else:
            inputs |= {n: v for n, v in small.items() if n == "steps" or not is_link(inputs.get(n))
                       if n in inputs}  # fmt: skip
    return graph
