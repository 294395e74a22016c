# The default run. Other config files and `--config key=value` override these keys.

# Names from docs/workflow.md.
datasets: [breastw, votes, haberman, bupa, glass, wdbc, ionosphere, sonar, tic-tac-toe]

# Your own tables, by name. docs/workflow.md lists the keys.
#   tables:
#     patients: { path: patients.csv, label: outcome, drop: [id] }
#     vehicles: { url: "https://example.org/vehicles.csv", sha256: "…", label: kind }
tables: {}

# Names from docs/library.md.
learners:
  [scm, bagged_scm, boosted_scm, rce, bagged_rce, boosted_rce,
   subset_bagged_scm, subset_boosted_scm, subset_bagged_rce, subset_boosted_rce,
   pick_svm, pick_bagged_scm, pick_boosted_scm, pick_bagged_rce, pick_boosted_rce,
   surrogate_bagged_scm, surrogate_boosted_scm, surrogate_bagged_rce, surrogate_boosted_rce,
   holdout_bagged_scm, holdout_boosted_scm, holdout_bagged_rce, holdout_boosted_rce,
   scm_borders, scm_geometric, optimal_bagged_scm, optimal_boosted_scm, optimal_bagged_rce,
   gibbs_scm, pac_bayes_scm,
   dlm, dlm_holes, boosted_dlm, perceptron, perceptron_vote,
   svc, stump_vote, one_row_vote, threshold_scm, rules,
   certified, menu_vote, menu_committee, certified_forest, tandem_forest,
   holdout_forest, holdout_kernel, holdout_menu]

# Your own learners, which run on every set in addition to `learners`. A grid gives one learner for
# each cell. To pick the best of k cells afterwards, and keep its guarantee, divide delta by k.
#   own_learners:
#     forest: { estimator: sklearn.ensemble.RandomForestClassifier, options: { n_estimators: 50 } }
#     mine: { estimator: "my_models.py:make" }
#     deep_scm: { like: bagged_scm, grid: { estimator__max_rules: [2, 8] } }
#     my_vote: { like: bagged_scm, weights: "my_models.py:weigh" }
own_learners: {}

# Your own bounds: functions of evidence and delta, evaluated wherever the bound `like` is.
#   own_bounds:
#     hoeffding: { function: "my_bounds.py:hoeffding", like: theorem3 }
own_bounds: {}

# Random splits of each set, and the share of its rows that each split trains on.
splits: 10
train_share: 0.5

# Bootstrap samples in bagging, the most rounds in boosting, and permutations of the perceptron.
members: 100

# Seeds the splits, bootstrap samples and pilot rows.
seed: 2007

# Each bound holds with probability at least 1 - delta. Changing these two retrains nothing.
delta: 0.05
# What an abstention adds to the Gibbs risk in Corollary 11.
abstain_cost: 0.5

# none: features as they come, as in the companion papers.
# pilot: standardised on `pilot_size` random training rows, which the bounds then leave out.
scaling: none
pilot_size: 30

# Claims of the paper to test; docs/results.md has the names. One whose learners do not run is skipped.
claims:
  [introduction, empty_sets, coverage, occam, one_row, averaging, perceptrons, footnote6,
   theorem7, corollary8, theorem9, joint_region, rce_gaps, boosting, selection, tightness]
# Simulated samples for each bound and distribution in the claim `coverage`.
coverage_samples: 200

# Cells of the companion papers' tables to reproduce: none, default, or full (the slow ones too).
published: default

# The width of every figure in inches, from 5 to 12. The type keeps its size.
figure_width: 7

# bundled: the copy inside the package. uci: download the originals.
source: bundled
# A folder or base URL of the plainly named original files. If set, UCI is never asked. A bundled
# set that the mirror lacks comes from the bundle.
mirror: null

# For each set, its own `learners`, `splits`, `train_share` or `max_rows`, and `sample_sizes`:
# numbers of training rows at which to compare the votes, the extensions and the hold-outs.
# See full.yaml.
per_dataset: {}
