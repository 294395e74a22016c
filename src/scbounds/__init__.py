"""PAC-Bayes risk certificates for sample-compressed classifiers.

Names load on first use, so that `scbounds.bounds` does not bring in scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scbounds.bounds.planning import rows_needed
    from scbounds.cli.page.fit_page import write_report
    from scbounds.guarantees.certificate import Certificate
    from scbounds.guarantees.certify import certify, certify_rates, evidence_of
    from scbounds.guarantees.certify_metrics import certify_metrics
    from scbounds.guarantees.holdout import certify_holdout, compare_holdout
    from scbounds.guarantees.rates import RateCertificate
    from scbounds.guarantees.target import ThresholdCertificate
    from scbounds.learners.bagging import Bagging
    from scbounds.learners.boosting import Boosting
    from scbounds.learners.certified import CertifiedClassifier
    from scbounds.learners.decision_list import DecisionListMachine
    from scbounds.learners.gibbs_scm import GibbsSCM
    from scbounds.learners.perceptron import KernelPerceptron
    from scbounds.learners.pick import PickToLearn
    from scbounds.learners.pilot import PilotPipeline
    from scbounds.learners.rce import RCENetwork
    from scbounds.learners.rules import RuleClassifier
    from scbounds.learners.scm import SetCoveringMachine
    from scbounds.learners.soft_scm import PACBayesSCM
    from scbounds.learners.subsampling import Subsampling
    from scbounds.learners.svc import CompressedSVC
    from scbounds.learners.threshold import CertifiedThreshold
    from scbounds.learners.threshold_scm import ThresholdSCM
    from scbounds.model.encoder import TableEncoder
    from scbounds.model_file.check import check_guarantees
    from scbounds.model_file.save_and_load import load, save
    from scbounds.study.fits.finished import load_run
    from scbounds.utils.warning import GuaranteeWarning

__all__ = [
    "Bagging",
    "Boosting",
    "Certificate",
    "CertifiedClassifier",
    "CertifiedThreshold",
    "CompressedSVC",
    "DecisionListMachine",
    "GibbsSCM",
    "GuaranteeWarning",
    "KernelPerceptron",
    "PACBayesSCM",
    "PickToLearn",
    "PilotPipeline",
    "RCENetwork",
    "RateCertificate",
    "RuleClassifier",
    "SetCoveringMachine",
    "Subsampling",
    "TableEncoder",
    "ThresholdCertificate",
    "ThresholdSCM",
    "certify",
    "certify_holdout",
    "certify_metrics",
    "certify_rates",
    "check_guarantees",
    "compare_holdout",
    "evidence_of",
    "load",
    "load_run",
    "rows_needed",
    "save",
    "write_report",
]

_MODULES = {
    "Bagging": "learners.bagging",
    "Boosting": "learners.boosting",
    "Certificate": "guarantees.certificate",
    "CertifiedClassifier": "learners.certified",
    "CompressedSVC": "learners.svc",
    "DecisionListMachine": "learners.decision_list",
    "GibbsSCM": "learners.gibbs_scm",
    "GuaranteeWarning": "utils.warning",
    "KernelPerceptron": "learners.perceptron",
    "PACBayesSCM": "learners.soft_scm",
    "PickToLearn": "learners.pick",
    "PilotPipeline": "learners.pilot",
    "RCENetwork": "learners.rce",
    "RateCertificate": "guarantees.rates",
    "SetCoveringMachine": "learners.scm",
    "Subsampling": "learners.subsampling",
    "TableEncoder": "model.encoder",
    "RuleClassifier": "learners.rules",
    "ThresholdSCM": "learners.threshold_scm",
    "CertifiedThreshold": "learners.threshold",
    "ThresholdCertificate": "guarantees.target",
    "certify_metrics": "guarantees.certify_metrics",
    "certify_holdout": "guarantees.holdout",
    "compare_holdout": "guarantees.holdout",
    "check_guarantees": "model_file.check",
    "rows_needed": "bounds.planning",
    "write_report": "cli.page.fit_page",
    "certify": "guarantees.certify",
    "certify_rates": "guarantees.certify",
    "evidence_of": "guarantees.certify",
    "load": "model_file.save_and_load",
    "load_run": "study.fits.finished",
    "save": "model_file.save_and_load",
}


def __getattr__(name: str) -> Any:
    if name == "bounds":
        return importlib.import_module(f"{__name__}.bounds")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "bounds"})
