import pytest
import torch

from moeqa.predict.config import Config
from moeqa.predict.folder import load_encoder
from moeqa.prepare.tables import Prepared
from moeqa.train import full_batch
from moeqa.train.examples import YES_NO, ExampleSource
from moeqa.train.folds import Folds
from moeqa.train.module import MixtureTraining, to_tensors
from moeqa.train.run import fit_mixture


def folds_of(data, name, **settings):
    return Folds(ExampleSource(Prepared(data), Config.load(name, **settings), load_encoder(None), None))


def objective(module, folds):
    """From the minibatch's dense inputs, so that it shares nothing with the parts that L-BFGS sees."""
    tasks = module.tasks["training"].items()
    losses = [module.loss(task, to_tensors(list(map(folds.inputs, own))), validating=True) for task, own in tasks]
    return sum(losses) + module.penalty()


def test_lbfgs_ends_where_the_whole_objective_is_flat(training_data, tmp_path, monkeypatch):
    monkeypatch.setattr(full_batch, "_QUESTIONS_A_PART", 50)
    folds = folds_of(training_data, "kl_moe", task="both", l2=0.01, max_epochs=6, patience=6)
    module = fit_mixture(folds, *folds.split(), tmp_path)
    gradients = torch.autograd.grad(objective(module, folds), list(module.mixture.parameters()))
    assert max(gradient.abs().max() for gradient in gradients) < 1e-3


def test_each_round_of_em_raises_the_penalised_likelihood(training_data, tmp_path):
    folds = folds_of(training_data, "em_moe")
    objectives = [objective(MixtureTraining(folds.config, *folds.split(), folds.inputs), folds).item()]
    for rounds in (1, 2, 3):
        folds = folds_of(training_data, "em_moe", max_epochs=rounds)
        objectives.append(objective(fit_mixture(folds, *folds.split(), tmp_path), folds).item())
    assert objectives == sorted(set(objectives), reverse=True)


def test_votes_start_at_the_share_of_yes(training_data):
    folds = folds_of(training_data, "moe")
    training, validation = folds.split()
    batch = to_tensors(list(map(folds.inputs, training[YES_NO])))
    outputs = MixtureTraining(folds.config, training, validation, folds.inputs).mixture(batch)
    assert not outputs.votes.any()  # the share of yes is no sentence's doing
    p_yes = outputs.logit.sigmoid()
    assert p_yes.mean().item() == pytest.approx((batch["labels"][batch["labels"] != 0] > 0).numpy().mean(), abs=0.01)
