"""The ensemble paper's six members, whose votes are weighted by F1 and put through a sigmoid."""

from dataclasses import dataclass
from math import ceil

from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.neural_network import MLPClassifier
from xgboost import XGBClassifier

from classifiers.model import Model
from train.recipe import Job
from train.recipes.bags import BagOptions, Bags
from train.recipes.classic import ESTIMATORS
from train.recipes.conversion import Learnt
from train.scoring import macro_f1

_SMOTE_NEIGHBOURS = 5
_EPOCHS = 8
_FEWEST_UPDATES = 200
_BATCH_SIZE = 200  # scikit-learn's


def _members(rows: int) -> dict[str, BaseEstimator]:
    epochs = max(_EPOCHS, _FEWEST_UPDATES // ceil(rows / _BATCH_SIZE))
    return {
        "forest": ESTIMATORS["forest"],
        "small-network": MLPClassifier((16,), max_iter=epochs, learning_rate_init=0.003),
        "naive-bayes": ESTIMATORS["naive-bayes"],
        "svm": ESTIMATORS["svm"],
        # Most words are rare, and by default a word must be in several rows to be split on.
        "xgboost": XGBClassifier(min_child_weight=0.1, n_jobs=1),
        "deep-network": MLPClassifier((64, 32, 16), max_iter=epochs),
    }


@dataclass(frozen=True, kw_only=True)
class ConsensusRecipe(BagOptions):
    """Unlike the paper, it oversamples only the training part, and weighs on validation rows."""

    most_terms: int = 10_000

    def __call__(self, job: Job) -> Model:
        bags = self.vectorise(job)
        graphs = {
            name: (member.graph(as_vote=True), weight)
            for name, (member, weight) in self.fit(bags, job).items()
        }
        return self.assemble("consensus", bags, graphs)

    def fit(self, bags: Bags, job: Job) -> dict[str, tuple[Learnt, float]]:
        """Give each member and its weight."""
        train, validation, _ = bags.prepared
        minority = int(min(train.abusive.sum(), (~train.abusive).sum()))
        smote = SMOTE(k_neighbors=min(_SMOTE_NEIGHBOURS, minority - 1), random_state=job.seed)
        members = {}
        for name, estimator in _members(len(train.texts)).items():
            job.report(f"Fitting {name}")
            member = bags.learn(estimator, job.seed, smote)
            verdicts = member.probabilities(bags.validation) >= 0.5
            members[name] = member, macro_f1(validation.abusive, verdicts)
        return members


RECIPES = {"consensus": ConsensusRecipe()}
