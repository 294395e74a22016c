# Only for `--software-deployment-method conda`. A plain run uses the active environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - jinja2 >=3.1
  - lazy-loader >=0.4
  - llvmlite >=0.44
  - matplotlib-base >=3.9
  - msgspec >=0.21
  - numba >=0.61,<0.69
  - numpy >=2.0
  - pandas >=2.2.2
  - pyarrow >=18
  - pyyaml >=6.0.1
  - requests >=2.33
  - scikit-learn >=1.6
  - scipy >=1.13
  - urllib3 >=2.6
  # conda-forge lacks these versions.
  - pip
  - pip:
      - chardet>=7.8
      - pyreadstat>=1.3.9
      - python-calamine>=0.11
