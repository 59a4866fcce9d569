"""Reads a prompt: who is in it, and what it already says of them. The docs call this the guard.

`parsed_prompt` takes a prompt through five steps, and every position refers to the prompt as typed:

1. `syntax` blanks out weights, LoRAs, comments and the like, which leaves prose.
2. `words` cuts the prose into words, and looks each up in the `lexicon`.
3. `tagging` marks the words that name a person, with the network in `tagger` and the names in `figures`.
4. `phrases` groups the words into short phrases.
5. `mentions` finds each noun for a person, with the words that describe it.

The other modules answer questions about the result:

- `settled`: which axes does the prompt state already? `demographics` knows gender and age,
  `origins` knows race, `skin_tones` knows skin, and `looks` knows hair, build, dress and the like.
  `misspellings` forgives a slip, and `of_things` leaves out what is said of an animal or a thing.
- `findings`: should the prompt be steered at all, and on which axes? `guard_notes` tells the user.
- `subjects`: who are its people, one by one? `people` sorts the mentions by person, `placement`
  finds the best to write beside, `attribution` tells whom each word is about,
  and `spans` says exactly where. `groups` counts each subject,
  `life_stages` knows children and relatives, and `references` knows who comes from a picture.
- `stated_gender`: is a subject said to be a woman, so that the words for her role must agree?
- `language`: is some of it not English?

`corrections` reads the `words` input, by which a user overrules any of this.
"""
