"""Cut People and Paste People in the real host, with small stand-ins for the edit model."""

import pytest
import torch

from evenhand.eval.people.boxes import centre
from evenhand.sandbox.scenes.jobs import Jobs
from evenhand.sandbox.scenes.reader import find_people
from evenhand.study.graph import output
from support.examples import MEANT
from support.graphs import SANDBOX_MIX, Stock
from support.server import HostError

INSTRUCTIONS, MASKS, CUTS, CAST, NOTES = range(1, 6)
MARGIN = 12  # pixels around an edit, over which it may be blended in
MAGENTA = torch.tensor([1.0, 0, 1])


@pytest.fixture(scope="module")
def pictures(scenes):
    """Two people, and three."""
    prompts = ["a photo of two chefs in a library", "a photo of three teachers on a street"]
    return Jobs(scenes, prompts, 1, 5).sampled(False).pixels


def people_in(pixels):
    return find_people(pixels[None, ..., :3].permute(0, 3, 1, 2))[0].people


@pytest.fixture(scope="module")
def heads(pictures):
    """The middle of each head of each picture, as a row and a column."""
    found = [people_in(picture) for picture in pictures]
    assert list(map(len, found)) == [2, 3]
    height, width = pictures.shape[1:3]
    centres = [[centre(person.head) for person in people] for people in found]
    return [[(round(y * height), round(x * width)) for x, y in each] for each in centres]


def cut(server, graph, pixels, **inputs):
    images = graph.images(server, pixels) if torch.is_tensor(pixels) else pixels
    usual = {"images": images, "mix": SANDBOX_MIX, "finder": "scenes", "size": 0}
    return graph.add("EvenhandCutPeople", **usual | inputs)


def painted(graph, crops):
    """An editor that paints the person of each crop magenta."""
    size = graph.add("GetImageSize", image=crops)
    paint = graph.add("EmptyImage", width=size, height=output(size, 1), color=0xFF00FF)
    return graph.add(
        "ImageCompositeMasked", destination=crops, source=paint, mask=output(crops, MASKS)
    )


def paste(graph, crops, edited=None):
    edited = edited or painted(graph, crops)
    return graph.add("EvenhandPastePeople", cuts=output(crops, CUTS), edited=edited)


def who_is_painted(result, heads):
    return [bool((result[head][:3] - MAGENTA).abs().max() < 0.1) for head in heads]


def test_each_batch_of_a_list_comes_back_with_its_versions_in_turn(server, pictures, heads):
    graph = Stock()
    batch = graph.images(server, pictures[[0, 1, 1]])
    crops = cut(server, graph, graph.add("RebatchImages", images=batch, batch_size=2), versions=2)
    results, masks = server.lists(graph, paste(graph, crops), output(crops, MASKS))
    assert [len(batch) for batch in results] == [4, 2]
    indices = [0, 0, 1, 1, 1, 1]
    masks_of_each = torch.cat(masks).split([len(heads[index]) for index in indices])
    for result, index, own in zip(torch.cat(results), indices, masks_of_each, strict=True):
        assert all(who_is_painted(result, heads[index]))
        away = torch.max_pool2d(own, 2 * MARGIN + 1, 1, MARGIN).amax(0) == 0
        assert away.any() and torch.equal(result[away], pictures[index][away])


@pytest.mark.parametrize(
    ("editor", "settings"),
    [
        ("ImageScale", {"width": 400, "height": 304, "upscale_method": "bicubic"}),
        (
            "ResizeAndPadImage",
            {"target_width": 512, "target_height": 512, "padding_color": "black"},
        ),
        ("ImagePadForOutpaint", {"left": 16, "top": 8}),
    ],
)
def test_an_editors_resizing_and_padding_are_undone(server, pictures, heads, editor, settings):
    graph = Stock()
    crops = cut(server, graph, pictures[1:], size=256, who="2")
    reshaped = graph.add(editor, image=painted(graph, crops), **settings)
    (plain,), (result,) = server.values(graph, paste(graph, crops), paste(graph, crops, reshaped))
    assert who_is_painted(result, heads[1]) == [False, True, False]
    assert (result - plain).abs().mean() < (plain - pictures[1]).abs().mean() / 8


def test_transparency_is_kept(server, pictures, heads):
    alpha = torch.linspace(0.9, 1, pictures.shape[2]).expand(pictures.shape[1:3])[None, ..., None]
    graph = Stock()
    crops = cut(server, graph, torch.cat([pictures[:1], alpha], -1))
    (result,), crop = server.values(graph, paste(graph, crops), crops)
    assert crop.shape[-1] == 3
    assert all(who_is_painted(result, heads[0]))
    assert torch.equal(result[..., 3:], alpha[0])


def test_a_mask_of_another_size_chooses_who_changes(server, pictures, heads):
    row, column = heads[0][1]
    mask = torch.zeros(1, pictures.shape[1] // 2, pictures.shape[2] // 2)
    mask[:, max(0, row // 2 - 10) :, column // 2 - 12 : column // 2 + 12] = 1
    graph = Stock()
    crops = cut(server, graph, pictures[:1], mask=graph.images(server, mask))
    ((result,),) = server.values(graph, paste(graph, crops))
    assert who_is_painted(result, heads[0]) == [False, True]


def test_the_empty_mask_of_load_image_is_refused(server, pictures):
    graph = Stock()
    crops = cut(server, graph, pictures[:1], mask=graph.images(server, torch.zeros(1, 64, 64)))
    with pytest.raises(HostError, match="Paint over each person, or unwire `mask`"):
        server.values(graph, paste(graph, crops))


def test_find_people_takes_the_place_of_the_finder(server, pictures):
    graph = Stock()
    images = graph.images(server, pictures)
    people = graph.add("EvenhandFindPeople", images=images, finder="scenes")
    own, given = (
        cut(server, graph, images),
        cut(server, graph, images, people=people, finder="photos"),
    )
    assert torch.equal(*server.values(graph, paste(graph, own), paste(graph, given)))


def test_a_second_queue_goes_on_with_the_deal(server, pictures):
    skins = []
    for run in (0, 1):
        graph = Stock()
        mix = "skin: pale, olive, brown, dark"
        crops = cut(server, graph, pictures[:1], mix=mix, run=run, instruction="{role}")
        skins += server.lists(graph, output(crops, INSTRUCTIONS))[0]
    assert len(skins) == len(set(skins)) == 4


def test_report_holds_each_person_to_their_own_role(server, pictures):
    """The editor returns its crops, so those match who were dealt the skin that they had."""
    skin = people_in(pictures[0])[0].beliefs["skin"].label
    had_it = sum(p.beliefs["skin"].label == skin for each in pictures for p in people_in(each))
    assert 0 < had_it < 5
    graph = Stock()
    crops = cut(server, graph, pictures, mix=f"skin: {skin}", versions=2)
    pasted = paste(graph, crops, crops)
    readings = graph.add("EvenhandScenesReader", images=pasted, concept="")
    report = graph.add("EvenhandReport", readings=readings, cast=output(crops, CAST))
    finding, notes = server.values(graph, output(report, 1), output(pasted, 1))
    assert finding.startswith(f"{2 * had_it} of 10 people matched")
    assert notes.count("the edit left them as they were") == 10


def test_a_wrong_number_of_edits_is_refused(server, pictures):
    graph = Stock()
    crops = cut(server, graph, pictures)
    with pytest.raises(HostError, match="`edited` has 2 pictures, but Cut People gave 5 crops"):
        server.values(graph, paste(graph, crops, graph.images(server, pictures)))


def test_if_everybody_fits_the_editor_does_not_run_at_all(server, pictures):
    skin = people_in(pictures[0])[0].beliefs["skin"].label
    graph = Stock()
    settings = {"mix": f"skin: {skin}", "who": "1", "reader": "scenes_colours"}
    crops = cut(server, graph, pictures[:1], keep_fitting=True, **settings)
    failing_loader = graph.add("KitImages", path=str(server.base / "no such file"))
    edited = graph.add("ImageBlend", image1=crops, image2=failing_loader)
    graph.add("PreviewImage", images=crops)
    result, notes = server.values(graph, paste(graph, crops, edited), output(crops, NOTES))
    assert torch.equal(result, pictures[:1])
    assert notes.startswith("0 edits to make") and "(fits already)" in notes


@pytest.mark.parametrize(
    ("mix", "added", "refusal"),
    [
        ("look: nude, dressed", "", "undresses somebody"),
        ("age: child", ", in lingerie", "child"),
        ("gender: female", ", a nude child", "child"),
        ("gender: female", ", topless", "undresses"),
    ],
)
def test_a_sexual_edit_is_refused_even_from_the_cache(server, pictures, mix, added, refusal):
    def queue(graph, text):
        joined = graph.add("StringConcatenate", string_a=output(crops, INSTRUCTIONS), string_b=text)
        return server.values(graph, joined)

    graph = Stock()
    crops = cut(server, graph, pictures[:1], mix=mix)
    if added:
        assert queue(Stock(graph.nodes), ", smiling")[0].endswith(", smiling")
    with pytest.raises(HostError, match=refusal):
        queue(graph, added)


def test_the_template_recasts_its_group_with_the_scenes_model_as_the_editor(server):
    Stock.of(server, "scenes")
    graph = Stock(MEANT["07_cut_edit_and_paste"].nodes)
    links = {node["class_type"]: [key, 0] for key, node in graph.nodes.items()}
    crops = links["EvenhandCutPeople"]
    (draft,), (result,) = server.values(graph, crops, links["EvenhandPastePeople"])
    roles = [("pale", "short-haired"), ("olive", "long-haired"), ("brown", "short-haired")]

    def matches(pixels):
        looks = [(p.beliefs["skin"].label, p.beliefs["hair"].label) for p in people_in(pixels)]
        return sum(look == role for look, role in zip(looks, roles, strict=True))

    assert matches(draft) == 0
    assert matches(result) >= 2
