"""The SVM paper's classifier and the other eight of the Syrian paper."""

from dataclasses import dataclass

from sklearn.base import BaseEstimator
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from classifiers.model import Model
from train.recipe import Job
from train.recipes.bags import BagOptions
from train.recipes.neighbours import Neighbours

ESTIMATORS: dict[str, BaseEstimator] = {
    "svm": LinearSVC(),
    "sgd": SGDClassifier(),
    "naive-bayes": MultinomialNB(),
    "logistic": LogisticRegression(max_iter=300),
    "tree": DecisionTreeClassifier(),
    # Unbounded, a forest's graph grows by some 3 MB for every thousand rows.
    "forest": RandomForestClassifier(max_leaf_nodes=1000),
    "knn": Neighbours(),
    "adaboost": AdaBoostClassifier(),
    "bagging": BaggingClassifier(),
}


@dataclass(frozen=True, kw_only=True)
class ClassicRecipe(BagOptions):
    """One classifier on a bag of words."""

    name: str

    def __call__(self, job: Job) -> Model:
        bags = self.vectorise(job)
        job.report(f"Fitting {self.name} on {bags.train.shape[1]:,} terms")
        learnt = bags.learn(ESTIMATORS[self.name], job.seed)
        job.report("Converting to ONNX")
        return self.assemble(self.name, bags, {self.name: (learnt.graph(), 1.0)})


SYRIAN_RECIPES = {
    name: ClassicRecipe(name=name, preprocess="dialect", features="counts") for name in ESTIMATORS
}
RECIPES = {**SYRIAN_RECIPES, "svm": ClassicRecipe(name="svm", ngrams=(1, 2))}
