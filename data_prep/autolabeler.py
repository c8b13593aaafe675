"""Fits the autolabeler on products that no evaluation uses."""

from data_prep.public_sets import PublicSets
from moeqa.label.autolabeler import Autolabeler
from moeqa.label.wording import is_undecided, spell_out_reassurance, split_opening
from moeqa.train.labellers import fitted_autolabeler


def fit_autolabeler(sets: PublicSets) -> Autolabeler:
    answers = [
        (thread.question, reply)
        for thread in sets.amazon_threads
        if thread.is_yes_no and thread.product_id not in sets.evaluation_products
        for reply in thread.replies
    ]
    labelled = list(sets.circa("dev", "tune"))
    for question, reply in answers:
        if is_undecided(reply.text):
            continue
        opening, rest = split_opening(reply.text)
        # The files call "No problem, it fits" a no.
        if reply.given_label in ("Y", "N") and spell_out_reassurance(question, reply.text) == reply.text:
            labelled.append((question, reply.text, reply.given_label == "Y"))
        # Without its opening word, an answer teaches how people say yes or no indirectly.
        if opening is not None and rest:
            labelled.append((question, rest, opening))
    return fitted_autolabeler(labelled, [(question, reply.text) for question, reply in answers])
