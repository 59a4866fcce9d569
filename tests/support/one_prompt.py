"""The mixes that the tests of wording share, and the prompt that one picture gets from a mix."""

import evenhand

ONE_ROLE = "gender: female; race: black; age: elderly"
VARIED = "gender: female, male; race: white 70%, black 30%"


def written(prompt, mix=ONE_ROLE):
    return evenhand.prompts(prompt, mix, 1)[0]
