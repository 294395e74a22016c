%YAML 1.1
---
# The author's part of a CODECHECK: the files that `make` writes, for a checker to make again.
# The checker adds `codechecker` and `report`.
version: https://codecheck.org.uk/spec/config/1.0/
manifest:
  - file: results/report.html
    comment: The findings, with every figure and table
  - file: results/agreement.json
    comment: Whether the run agrees with results/reference/, within 0.001
  - file: results/tables/bounds.csv
    comment: Each bound and test risk, by data set, split and learner
  - file: results/tables/claims.csv
    comment: The verdict on each of the paper's claims
  - file: results/tables/published.csv
    comment: Our error counts beside those of the companion papers
  - file: results/figures/gaps.pdf
    comment: The figure in the README
paper:
  title: "scbounds: PAC-Bayes risk certificates for sample-compressed classifiers"
  authors:
    - name: The scbounds maintainers
  reference: >-
    A reproduction of F. Laviolette and M. Marchand (2007), PAC-Bayes Risk Bounds for Stochastic
    Averages and Majority Votes of Sample-Compressed Classifiers, Journal of Machine Learning
    Research 8
