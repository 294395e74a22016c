# The long run: the download-only sets and the costly ensembles as well.
source: uci
coverage_samples: 2000
published: full

datasets:
  [breastw, votes, haberman, bupa, glass, wdbc, ionosphere, sonar, tic-tac-toe,
   credit, heart, banknote, letter, spambase, mushroom, magic, adult]

learners:
  [scm, bagged_scm, boosted_scm, rce, bagged_rce, boosted_rce,
   subset_bagged_scm, subset_boosted_scm, subset_bagged_rce, subset_boosted_rce,
   pick_svm, pick_bagged_scm, pick_boosted_scm, pick_bagged_rce, pick_boosted_rce,
   surrogate_bagged_scm, surrogate_boosted_scm, surrogate_bagged_rce, surrogate_boosted_rce,
   holdout_bagged_scm, holdout_boosted_scm, holdout_bagged_rce, holdout_boosted_rce,
   scm_borders, scm_geometric, optimal_bagged_scm, optimal_boosted_scm, optimal_bagged_rce,
   gibbs_scm, pac_bayes_scm, bagged_pac_bayes_scm, boosted_pac_bayes_scm,
   dlm, dlm_holes, bagged_dlm, boosted_dlm, perceptron, perceptron_vote,
   svc, bagged_svc, boosted_svc, stump_vote, one_row_vote,
   threshold_scm, bagged_threshold_scm, boosted_threshold_scm, rules,
   certified, with_target, menu_vote, menu_committee, certified_forest, tandem_forest,
   chebyshev_forest, split_kl_forest, dirichlet_forest,
   holdout_forest, holdout_kernel, holdout_menu]

# No set is cut. To cut one, give it `max_rows`, which applies before it is halved.
per_dataset:
  spambase:
    splits: 3
    sample_sizes: [100, 300, 1000, 2300]
  mushroom:
    splits: 3
    sample_sizes: [100, 300, 1000, 4062]
  magic:
    splits: 3
    sample_sizes: [100, 300, 1000, 3000, 9510]
    # Those that take tables of this size.
    learners: &scalable
      [scm, bagged_scm, boosted_scm, subset_bagged_scm, subset_boosted_scm,
       holdout_bagged_scm, holdout_boosted_scm,
       optimal_bagged_scm, dlm, dlm_holes, stump_vote, threshold_scm, rules,
       certified, menu_vote, menu_committee, certified_forest, tandem_forest,
       chebyshev_forest, split_kl_forest, dirichlet_forest,
       holdout_forest, holdout_kernel, holdout_menu]
  adult:
    splits: 3
    sample_sizes: [100, 300, 1000, 3000, 10000, 24421]
    learners: *scalable
