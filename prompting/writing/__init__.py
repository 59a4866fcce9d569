"""Writes roles into prompts.

`rewrite` decides where each subject of a cast stands, and `english` words their roles there:

1. `attribute_terms` and `other_terms` turn each attribute into a `Term`, which has a slot.
2. `descriptions` gathers one person's terms, and holds them to the rule on minors.
3. `noun_phrases` and `word_order` read the words that the prompt has around the subject.
4. `one_role` and `tails` weave a description among those words. `groups`, `crowds`, `tags` and
   `implied` do so for their kinds of subject. `spreads` and `crowd_words` serve `crowds`.
   `tangles` writes after a phrase that has no sure place inside it.
   `json_fields` writes into the object that a JSON prompt has for a person.

`literal` writes attributes just as they were typed, which is what tables and plug-ins are fitted on.
`restoring` puts a role back after a language model has reworded the prompt.
"""
