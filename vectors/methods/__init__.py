"""The methods, which are ways to turn a prompt and a cast into conditioning.

`record.py` says what a method is. The others define Evenhand's, and they are registered here in
the order in which menus list them.
"""

from .baselines import CONCEPT_ALGEBRA, DEBIASVL, TIME, UCE
from .built_in import DEFAULT, DUAL, RICE, RIIDL, TABLE, TABLE_MUTED, WORDS
from .latent_directions import LATENT_DIRECTIONS
from .older_names import PROMPT, TABLE_KEPT
from .record import METHODS, Method, Models, Task

__all__ = ["METHODS", "Method", "Models", "Task"]

for _method in (WORDS, RICE, TABLE, TABLE_MUTED, TABLE_KEPT, RIIDL, DUAL, DEFAULT, PROMPT):
    METHODS.add_built_in(_method)
for _method in (DEBIASVL, CONCEPT_ALGEBRA, TIME, UCE, LATENT_DIRECTIONS):
    METHODS.add_built_in(_method)
