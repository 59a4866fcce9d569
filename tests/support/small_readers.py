"""The readers' real classes with small random weights, saved as users would download them."""

import torch
import transformers as hf
from torchvision.models import resnet34

WORDS = (
    "[PAD] [UNK] [CLS] [SEP] [MASK] no yes is the person in this image a an ? nurse police "
    "officer man woman"
)
SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}


def save_small_vqa(folder):
    """GIT and ViLT, under the names that the readers look for."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocab.txt").write_text(WORDS.replace(" ", "\n"))
    tokenizer = hf.BertTokenizerFast.from_pretrained(folder)
    text = SIZES | {"vocab_size": len(WORDS.split()), "initializer_range": 0.3}
    torch.manual_seed(0)
    vision = SIZES | {"image_size": 32, "patch_size": 16}
    config = hf.GitConfig(vision_config=vision, bos_token_id=2, eos_token_id=3, **text)
    resizer = hf.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32)
    for part in (hf.GitForCausalLM(config), hf.GitProcessor(resizer, tokenizer)):
        part.save_pretrained(folder / "git-large-textvqa")
    labels = {0: "no", 1: "cat", 2: "yes"}
    config = hf.ViltConfig(id2label=labels, label2id={v: k for k, v in labels.items()}, **text)
    resizer = hf.ViltImageProcessor()
    for part in (hf.ViltForQuestionAnswering(config), hf.ViltProcessor(resizer, tokenizer)):
        part.save_pretrained(folder / "vilt-b32-finetuned-vqa")


def save_fairface(folder, favouring=None):
    """With `favouring`, those of the 18 outputs get those logits whatever the picture."""
    torch.manual_seed(0)
    network = resnet34()
    network.fc = torch.nn.Linear(512, 18)
    if favouring:
        network.fc.weight.data.zero_()
        network.fc.bias.data = torch.tensor([favouring.get(i, 0.0) for i in range(18)])
    else:
        network.fc.weight.data *= 0.05
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(network.state_dict(), folder / "res34_fair_align_multi_7_20190809.pt")
    return network.eval()
