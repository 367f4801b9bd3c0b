"""The figures that the papers report, on data of their own."""

# By scenario, the accuracy of: TF-IDF at test shares 0.3, 0.5 and 0.7; counts; naive Bayes.
SCENARIOS = {
    ("cleaned", True): (0.94766, 0.94297, 0.93956, 0.94522, 0.70915),
    ("stemmed", True): (0.95593, 0.94907, 0.94508, 0.95227, 0.70807),
    ("segmented", True): (0.95417, 0.94817, 0.94363, 0.94956, 0.70942),
    ("cleaned", False): (0.94875, 0.94370, 0.93939, 0.94644, 0.69790),
    ("stemmed", False): (0.95742, 0.94915, 0.94555, 0.95661, 0.68773),
    ("segmented", False): (0.95516, 0.94809, 0.94427, 0.95186, 0.69790),
}

# Accuracy and F1.
CLASSIFIERS = {
    "sgd": (0.762, 0.523),
    "svm": (0.768, 0.507),
    "bagging": (0.733, 0.465),
    "forest": (0.734, 0.461),
    "tree": (0.726, 0.422),
    "logistic": (0.721, 0.282),
    "naive-bayes": (0.716, 0.239),
    "knn": (0.631, 0.173),
    "adaboost": (0.578, 0.077),
}

# Accuracy. BiLSTM and GRU are described but not measured.
NETWORKS_ON_TWO_CLASSES = {"cnn": 0.947, "lstm": 0.9559, "cnn-lstm": 0.899}
NETWORKS_ON_SIX_CLASSES = {"cnn": 0.7875, "lstm": 0.783, "cnn-lstm": 0.779}

CONSENSUS_F1 = 0.8882
